#pragma once

#include <string>

#include "bench/report/terminal/console.hpp"
#include "bench/results/results.hpp"

namespace sensebench {

/// "patrol: town, 1,000 agents, 100 targets, 60 ticks".
std::string heading_of(const std::string& case_name, const Comparison& comparison);

/// For each comparison and sense: the strategies' times and defects, their causes, and which to pick if the run can
/// tell.
void print_comparison(const Results& results, Console& console);

}  // namespace sensebench
