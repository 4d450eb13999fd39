#include "core/navmesh/plan_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/navmesh/navmesh.hpp"

namespace sensebench {

Box3 bounds_of(std::span<const Vec3> points) {
  Box3 box;
  for (const Vec3 point : points) box.add(point);
  return box;
}

double rounding_at(Vec3 point) {
  return widen(2 * std::numeric_limits<float>::epsilon() * std::max({1.0F, std::abs(point.x), std::abs(point.z)}));
}

double seam_width_at(Vec3 point) { return std::max(1e-3, 2 * rounding_at(point)); }

double signed_plan_area(std::span<const Vec3d> outline) {
  double twice = 0;
  for (std::size_t i = 2; i < outline.size(); ++i) twice += plan_side(outline[0], outline[i - 1], outline[i]);
  return twice / 2;
}

// Sutherland and Hodgman 1974.
std::vector<Vec3d> clip_in_plan(const std::array<Vec3, 3>& triangle, std::span<const Vec3d> outline) {
  std::vector<Vec3d> part{widen(triangle[0]), widen(triangle[1]), widen(triangle[2])};
  std::vector<Vec3d> kept;
  for (std::size_t edge = 0; edge < outline.size(); ++edge) {
    const Vec3d a = outline[edge];
    const Vec3d b = outline[(edge + 1) % outline.size()];
    kept.clear();
    for (std::size_t i = 0; i < part.size(); ++i) {
      const Vec3d next = part[(i + 1) % part.size()];
      const double side = plan_side(a, b, part[i]);
      const double next_side = plan_side(a, b, next);
      if (side >= 0) kept.push_back(part[i]);
      if (side * next_side < 0) kept.push_back(lerp(part[i], next, side / (side - next_side)));
    }
    part.swap(kept);
  }
  return part;
}

void add_fan(std::span<const Vec3d> outline, std::vector<std::array<Vec3, 3>>& triangles) {
  for (std::size_t i = 2; i < outline.size(); ++i) {
    const std::array corners{narrow(outline[0]), narrow(outline[i - 1]), narrow(outline[i])};
    if (plan_side(widen(corners[0]), widen(corners[1]), widen(corners[2])) > 0) triangles.push_back(corners);
  }
}

Vec3d nearest_in_plan(Vec3d a, Vec3d b, Vec3d point) {
  const Vec3d along = in_plan(b - a);
  const double reach = dot(point - a, along);
  if (reach <= 0) return a;
  return reach >= length_squared(along) ? b : lerp(a, b, reach / length_squared(along));
}

}  // namespace sensebench
