#pragma once

#include <vector>

#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"
#include "core/navmesh/query.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// For each island, whether an agent fits there but people would not stand there: water, a sky box or a kill plane.
/// Some island is always left.
///
/// By name, it lies mostly on a hazard (see hazards.hpp) or under a liquid. By shape, it is a level plane on which no
/// wall stands, and the level proper lies far from it, floats over it, or rises out of it.
std::vector<bool> find_backdrops(const Level& level, const NavMesh& mesh, const RayScene& walls,
                                 const Islands& islands);

}  // namespace sensebench
