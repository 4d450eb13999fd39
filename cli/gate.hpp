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

/// Prints the verdict, adds it to a GitHub job's summary, and gives the exit code. The files are written by then.
Exit conclude_gate(const GateOutcome& outcome, const ResultFolder& folder, const Arguments& arguments,
                   Console& console);

}  // namespace sensebench
