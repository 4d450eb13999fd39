#pragma once

#include <string>

#include "bench/gate/outcome.hpp"
#include "bench/report/terminal/console.hpp"
#include "bench/storage/result_folder.hpp"

namespace sensebench {

/// A failure for each row that got worse, and an inconclusive finding for each that could not be settled.
Findings findings_of(const GateOutcome& outcome);

/// A line a row, and the verdict.
void print_gate(const GateOutcome& outcome, Console& console);

/// For a pull request or a job's summary.
std::string gate_markdown(const GateOutcome& whole);

/// gate.csv, gate.md, gate.xml (JUnit) and gate.json (github-action-benchmark's customSmallerIsBetter).
void add_gate_files(const GateOutcome& whole, ResultFolder& folder);

}  // namespace sensebench
