#pragma once

#include <span>

#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Gives portals to convex polygons that have none yet. Two edges are joined if they have the same two vertices, and
/// otherwise along the stretch on which they run against each other in plan, if the step between the two surfaces
/// there is within `max_step_m`, which has a value for each polygon, of both.
NavMesh stitch_polygons(NavMesh loose, std::span<const float> max_step_m);

}  // namespace sensebench
