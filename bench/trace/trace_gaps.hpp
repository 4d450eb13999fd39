#pragma once

#include <optional>
#include <string>

#include "bench/scenario/scenario.hpp"

namespace sensebench {

/// Engines round the times that they write, so a span between two of them is taken to be this exact.
inline constexpr double kTraceClockS = 1e-4;

/// Whether a step between two frames is as long as the window is wide. What happened in such a gap has no time that is
/// exact enough to hold against the window.
constexpr bool is_gap(double step_s, const ReactionBudget& budget) {
  return step_s > budget.latest_s - budget.earliest_s - kTraceClockS;
}

/// Why the scenario's trace cannot be held to its window, if gaps make up most of its time. It reads the trace.
std::optional<std::string> why_too_sparse(const Scenario& scenario);

}  // namespace sensebench
