#pragma once

#include "bench/report/terminal/console.hpp"
#include "bench/results/results.hpp"
#include "bench/storage/result_folder.hpp"
#include "cli/command.hpp"

// How a command ends.

namespace sensebench {

/// Says where the results are, and to open the page if they have one.
void point_to_results(const ResultFolder& folder, Console& console);

/// Whether any agent was judged, searched for or played.
bool measured_anything(const Results& results);

/// Writes the folder's files in place of the last set, and points to them. If nothing was `measured`, earlier results
/// stay instead.
void save_results(const ResultFolder& folder, bool measured, Console& console);

/// Shows the warnings that the findings have so far, and gives them all the warnings and notes that the console has
/// shown.
void gather_warnings(Findings& findings, Console& console);

/// Shows the findings, and gives the exit code that they call for.
Exit conclude(const Findings& findings, Console& console, bool strict = false);
/// Writes the result files first.
Exit save_and_conclude(Results results, ResultFolder& folder, const Arguments& arguments, Console& console);

}  // namespace sensebench
