#pragma once

#include <array>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/bake.hpp"

namespace sensebench {

struct BakeTriangle {
  std::array<Vec3, 3> corners;
  bool is_floor = false;   ///< It is not too steep, and its open side is up.
  bool is_liquid = false;  ///< See hazards.hpp.
};

/// The triangles that block walkers, doors aside, with the floors among them marked whichever way they are wound.
///
/// Each shell (see shells.hpp) is judged by the first of these that applies, or else is wound like most of the level:
/// - A closed shell with no headroom inside is a solid, so its faces should look outward.
/// - Walls stand on floors, not on ceilings.
/// - A closed, empty shell that touches something is a solid too: as a room, it would have no way in.
/// - A face with no opposite face under it or next above it is neither a ceiling nor an underside, so it is a floor.
std::vector<BakeTriangle> find_floors(const Level& level, const BakeSettings& settings);

}  // namespace sensebench
