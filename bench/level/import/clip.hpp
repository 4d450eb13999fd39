#pragma once

#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench {

/// The part of a convex polygon that lies in `box`. Polygons that share an edge get the very same point where it is
/// cut.
std::vector<Vec3d> clip_to_box(std::vector<Vec3d> polygon, const Box3& box);

}  // namespace sensebench
