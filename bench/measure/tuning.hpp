#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "bench/measure/results.hpp"

namespace sensebench {

/// Sweeps the options of the chosen strategies and schedules, but for those that the user has set, at one crowd size.
/// The heat has a row for each setting tried, and names for each sense the cheapest that meets the scenario's limits,
/// its window and its frame budget.
Heat tune(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd, const Selection& flags,
          Findings& findings, Monitor& monitor);

}  // namespace sensebench
