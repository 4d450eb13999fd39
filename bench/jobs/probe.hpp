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

/// The scenario with a twin of each kind, for the rows in which the observer saw the target at its last look. Such an
/// observer tries its zones and then their lose-sight bounds, which are the twin's zones, so no strategy needs a
/// history.
Scenario with_keeping_twins(Scenario scenario);

/// One answer a row, and none where the row does not ask about the sensor's sense. Each row is a frame of its own with
/// two agents that no earlier frame had, and with the doors and blockers of its time. The world and the scenario have
/// the twins.
std::vector<std::optional<ProbeAnswer>> probe(const World& world, const Scenario& scenario, const SensorSpec& sensor,
                                              std::span<const PairRow> rows);

}  // namespace sensebench
