#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/frames/route_check.hpp"
#include "bench/level/check/checks.hpp"
#include "bench/level/import/level_reader.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "core/model/world.hpp"

namespace sensebench {

struct GroupSummary {
  Group group;
  std::size_t triangles = 0;
  Box3 bounds;
  bool has_material = false;  ///< It fits one of the scenario's [[materials]].
};

struct NavMeshSummary {
  double area_m2 = 0;
  std::vector<double> islands_m2;  ///< The largest first.
  std::vector<PolygonId> crowd_ground;
  double crowd_area_m2 = 0;
  Box3 crowd_bounds;
};

/// What a scenario's level comes to.
struct Inspection {
  std::string name;
  LevelFile left_out;  ///< The counts alone; its level is in `world`.
  std::unique_ptr<World> world;
  std::vector<GroupSummary> groups;       ///< Those with the most triangles first.
  std::optional<NavMeshSummary> navmesh;  ///< None if it was not made.
  std::string bake_refusal;               ///< Why not, if the level is past a limit of the bake.
  /// With its heights filled in and its play's lamps put up, and without the agents that have a point on no floor.
  Scenario scenario;
  std::string height_refusal;  ///< Names those points.
  std::vector<RouteFault> route_faults;
  LevelCheck level_check;
  std::optional<Transform> navmesh_fit;  ///< For a given navmesh that fits better so than as it was read.
  std::vector<std::string> warnings;     ///< All that `monitor` was given.
};

/// A generated level has the size for the scenario's first crowd.
Inspection inspect_level(const Scenario& scenario, bool with_navmesh, Monitor& monitor);

}  // namespace sensebench
