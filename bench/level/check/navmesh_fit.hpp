#pragma once

#include <optional>
#include <string>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// A navmesh's file that does not lie on its level as it was read.
struct NavMeshMisfit {
  std::string message;           ///< The evidence, and the flags that would fit.
  std::optional<Transform> fit;  ///< The transform that those flags give, if there are any.
  bool settled = false;          ///< The user has given the flags in question, so it is only a warning.
};

/// Looks for a navmesh that is off the floors, runs through walls, is tiny or has no polygon, and tries it in the
/// other usual units and axes. There is none for a baked navmesh, or for polygons that a scenario lists.
/// `z_up` is as in LoadedNavMesh.
std::optional<NavMeshMisfit> check_navmesh_fits(const World& world, const LevelSpec& spec, bool z_up);

}  // namespace sensebench
