#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// Where a placed agent's route runs through a wall or leaves the floor.
struct RouteFault {
  std::size_t placement = 0;  ///< Into Scenario::placements.
  Vec3 at;
  std::string message;
};

/// One fault a leg at most, as far as each route is walked before its agent jumps or vanishes. Doors count as open.
/// In a play agents find their own way, so only the waypoints are checked. An agent that stands still is where it was
/// put on purpose, and one whose kind has its eye at its feet is a camera or a drone, which needs no floor.
std::vector<RouteFault> check_routes(const Scenario& scenario, const World& world);

}  // namespace sensebench
