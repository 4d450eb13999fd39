#pragma once

#include <span>
#include <string>

#include "bench/jobs/simulation.hpp"
#include "bench/report/terminal/console.hpp"
#include "bench/storage/result_folder.hpp"

// What `simulate` shows and writes. docs/results.md describes every column.

namespace sensebench {

/// "6.10 (5.18 to 7.02)", or "none".
std::string mean_and_interval(const Estimate& estimate, bool with_signs = false);

/// For each side, its outcomes beside the reference's, its speed and its movement.
void print_outcomes(std::span<const Simulation> simulations, Console& console);

/// outcomes.csv, plays.csv and positions.csv.
void add_play_files(std::span<const Simulation> simulations, ResultFolder& folder);

}  // namespace sensebench
