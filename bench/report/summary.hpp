#pragma once

#include <string>

#include "bench/measure/results.hpp"
#include "bench/report/console.hpp"

namespace sensebench {

/// "patrol: town, 1,000 agents, 100 targets, 60 ticks".
std::string heading_of(const std::string& case_name, const Heat& heat);

/// One sentence on which of a heat's strategies for a sense to pick; empty if none was both timed and judged.
std::string advice_for(const Heat& heat, const std::string& sense);

/// For each heat and sense: the strategies' times and defects, their causes, and which to pick.
void print_comparison(const Results& results, Console& console);

}  // namespace sensebench
