#pragma once

#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Cuts the navmesh along the middle of each of the level's doors, on that door's storey, and marks the portals of
/// the cut with the door. Polygons may be added.
void cut_doors(NavMesh& mesh, const Level& level);

}  // namespace sensebench
