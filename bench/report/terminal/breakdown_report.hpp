#pragma once

#include "bench/report/terminal/console.hpp"
#include "bench/results/results.hpp"

namespace sensebench {

/// A sentence for each fault of the believed positions, and for each cluster of defects. The row must have a score.
void print_defect_patterns(const Row& row, Console& console);

/// A line for each aspect, with the values that have the most defects. The row must have a score.
void print_breakdown(const Row& row, Console& console);

}  // namespace sensebench
