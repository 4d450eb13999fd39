#pragma once

#include <string>

#include "bench/gate/outcome.hpp"
#include "cli/shared_flags.hpp"

// What the parts of `gate` share.

namespace sensebench {

Exit gate_on_baseline(const Arguments& arguments, Console& console);
Exit gate_on_time(const Arguments& arguments, Console& console);

/// "10%", "10" and "0.1" are all a tenth.
double share_from(const Arguments& arguments, const std::string& flag, double fallback);

/// As folder_from(), with room for the gate's own files too.
ResultFolder gate_folder_from(const Arguments& arguments);

/// If this is a GitHub job.
void add_to_job_summary(const std::string& markdown, Console& console);

/// Also adds it to the job's summary.
void print_verdict(const GateOutcome& outcome, Console& console);

}  // namespace sensebench
