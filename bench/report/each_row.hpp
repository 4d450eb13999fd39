#pragma once

#include "bench/measure/results.hpp"

namespace sensebench {

/// Calls `visit(result, heat)` for every heat of every case.
template <typename Visit>
void for_each_heat(const Results& results, const Visit& visit) {
  for (const CaseResult& result : results.cases) {
    for (const Heat& heat : result.heats) visit(result, heat);
  }
}

/// Calls `visit(heat, row)` for every row of every case.
template <typename Visit>
void for_each_row(const Results& results, const Visit& visit) {
  for_each_heat(results, [&](const CaseResult& /*result*/, const Heat& heat) {
    for (const Row& row : heat.rows) visit(heat, row);
  });
}

}  // namespace sensebench
