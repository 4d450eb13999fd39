#pragma once

#include <span>
#include <string>

#include "bench/jobs/simulation.hpp"
#include "bench/report/terminal/console.hpp"

namespace sensebench {

/// "6.10 (5.18 to 7.02)", or "none".
std::string mean_and_interval(const Estimate& estimate, bool with_signs = false);

/// For each lineup, its outcomes beside the reference's, its speed and its movement.
void print_outcomes(std::span<const Simulation> simulations, Console& console);

}  // namespace sensebench
