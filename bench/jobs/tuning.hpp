#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

/// Sweeps the options of the chosen strategies and schedules, but for those that the user has set, at one crowd size.
/// The comparison has a row for each setting tried, and names for each sense the cheapest that meets the scenario's
/// limits, its window and its frame budget.
Comparison tune(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd, const Selection& flags,
                Findings& findings, Monitor& monitor);

}  // namespace sensebench
