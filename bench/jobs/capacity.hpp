#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

/// For each sensor, the most agents with which it holds both the scenario's window and its frame budget; then the
/// same for the best of each sense together, which is never more than either alone. Each answer is confirmed by a fresh
/// run. When `seconds` are nearly spent, the searches settle for the most that they have confirmed.
std::vector<Capacity> find_capacities(const std::string& case_name, Scenario scenario,
                                      std::span<const SensorSpec> sensors, double seconds, Findings& findings,
                                      Monitor& monitor);

/// Whether no crowd, however large, can make a reaction of these sensors early or late.
bool holds_window_by_design(std::span<const SensorSpec> team, const ReactionBudget& budget);

}  // namespace sensebench
