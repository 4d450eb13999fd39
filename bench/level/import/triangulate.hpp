#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

inline bool has_zero_area(Vec3d a, Vec3d b, Vec3d c) { return cross(b - a, c - a) == Vec3d{}; }

/// Appends exactly two triangles fewer than the face has corners, wound as it is. They cover the face and no more if
/// it does not cross itself; it may be concave, and may reach a hole along a doubled edge.
void triangulate_face(std::span<const Vec3d> vertices, std::span<const std::uint32_t> corners, std::uint32_t group,
                      std::vector<Triangle>& out);

}  // namespace sensebench
