#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bench/measure/heat.hpp"

namespace sensebench {

/// Judges what the engine reported in the scenario's trace: a heat with a row for each sense that the trace lists.
Heat judge_trace(const std::string& case_name, const Scenario& scenario, const std::optional<OnlyPair>& only,
                 const std::function<void(const Arena&, Heat&)>& after_judging, Monitor& monitor);

}  // namespace sensebench
