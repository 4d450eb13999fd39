#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bench/catalog/entrants.hpp"
#include "bench/input/pairs.hpp"

namespace sensebench {

struct ProbeAnswer {
  Grade grade = Grade::kNone;
  std::optional<double> distance_m;  ///< That a heard sound travels; the reference alone tells it.
};

/// One answer a row, and none where the row does not ask about the entrant's sense. Each row is a frame of its own with
/// two agents that no earlier frame had, and with the doors as they are at time 0.
std::vector<std::optional<ProbeAnswer>> probe(const World& world, const Scenario& scenario, const Entrant& entrant,
                                              std::span<const PairRow> rows);

}  // namespace sensebench
