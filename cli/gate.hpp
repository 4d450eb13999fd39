#pragma once

#include <string>

#include "bench/gate/outcome.hpp"
#include "cli/shared_flags.hpp"

// What the two halves of `gate` share.

namespace sensebench {

Exit gate_on_baseline(const Arguments& arguments, Console& console);
Exit gate_on_time(const Arguments& arguments, Console& console);

/// "10%", "10" and "0.1" are all a tenth.
double share_from(const Arguments& arguments, const std::string& flag, double fallback);

/// As folder_from(), with room for the gate's own files too.
ResultFolder gate_folder_from(const Arguments& arguments);

/// Also adds it to a GitHub job's summary.
void print_verdict(const GateOutcome& outcome, Console& console);

}  // namespace sensebench
