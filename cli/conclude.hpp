#pragma once

#include "bench/measure/results.hpp"
#include "bench/report/result_folder.hpp"
#include "cli/command.hpp"

// How a command ends.

namespace sensebench {

/// Says where the results are, and to open the page if they have one.
void point_to_results(const ResultFolder& folder, Console& console);

/// Shows the findings, and gives the exit code that they call for.
Exit conclude(const Findings& findings, Console& console, bool strict = false);
/// Writes the result files first.
Exit save_and_conclude(Results results, ResultFolder& folder, const Arguments& arguments, Console& console);

}  // namespace sensebench
