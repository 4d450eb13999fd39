#pragma once

#include "bench/results/results.hpp"

namespace sensebench {

/// Calls `visit(result, comparison)` for every comparison of every case.
template <typename Visit>
void for_each_comparison(const Results& results, const Visit& visit) {
  for (const CaseResult& result : results.cases) {
    for (const Comparison& comparison : result.comparisons) visit(result, comparison);
  }
}

/// Calls `visit(comparison, row)` for every row of every case.
template <typename Visit>
void for_each_row(const Results& results, const Visit& visit) {
  for_each_comparison(results, [&](const CaseResult& /*result*/, const Comparison& comparison) {
    for (const Row& row : comparison.rows) visit(comparison, row);
  });
}

}  // namespace sensebench
