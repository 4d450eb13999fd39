#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bench/scenario/pairs.hpp"
#include "bench/sensors/sensor_spec.hpp"

namespace sensebench {

struct ProbeAnswer {
  Grade grade = Grade::kNone;
  std::optional<double> distance_m;  ///< That a heard sound travels; the reference alone tells it.
};

/// One answer a row, and none where the row does not ask about the sensor's sense. Each row is a frame of its own with
/// two agents that no earlier frame had, and with the doors as they are at time 0.
std::vector<std::optional<ProbeAnswer>> probe(const World& world, const Scenario& scenario, const SensorSpec& sensor,
                                              std::span<const PairRow> rows);

}  // namespace sensebench
