#pragma once

#include "core/base/parallel.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

struct BakeSettings {
  float cell_m = 0.15F;         ///< A voxel in plan; above 0. Half the radius keeps doorways of 1.2 m open.
  float cell_height_m = 0.05F;  ///< A voxel's height; above 0.
  float agent_radius_m = 0.3F;  ///< The margin to walls and drops, rounded up to cells; 0 to 100 cells.
  float agent_height_m = 1.8F;  ///< The least headroom; 3 to 250 cell heights.
  float max_climb_m = 0.45F;    ///< The highest step; 0 or more, and below the agent's height.
  float max_slope_deg = 50.0F;  ///< 0 to 89.
};

/// Bakes the groups that block walkers with Recast, then cuts the result at the doors. Floors are found whatever their
/// winding, and hazards become islands of their own. The result is the same on any number of threads, and empty if
/// nothing is walkable. Throws an Error for a setting out of range, or a level past a limit of the bake or of Recast.
/// A change to what it gives must raise kBakeVersion in navmesh_cache.cpp.
NavMesh bake_navmesh(const Level& level, const BakeSettings& settings, const Workers& workers);

}  // namespace sensebench
