#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bench/jobs/comparison.hpp"

namespace sensebench {

/// Judges what the engine reported in the scenario's trace: a comparison with a row for each sense that the trace
/// lists.
Comparison judge_trace(const std::string& case_name, const Scenario& scenario, const std::optional<OnlyPair>& only,
                       const std::function<void(const Scene&, Comparison&)>& after_judging, Monitor& monitor);

}  // namespace sensebench
