#pragma once

#include <string>

#include "bench/measure/results.hpp"
#include "bench/report/console.hpp"

namespace sensebench {

/// "patrol: town, 1,000 agents, 100 targets, 60 ticks".
std::string heading_of(const std::string& case_name, const Heat& heat);

/// For each heat and sense: the strategies' times and defects, their causes, and which to pick if the run can tell.
void print_comparison(const Results& results, Console& console);

}  // namespace sensebench
