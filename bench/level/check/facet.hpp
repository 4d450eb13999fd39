#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/geometry/level.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {

/// A triangle, as the checks of a level's shape see it. None of them depends on which way it faces.
struct Facet {
  Vec3d normal;
  double area_m2 = 0;
  Box3 box;

  Facet(const Level& level, const Triangle& triangle) : box(bounds_of(level.corners(triangle))) {
    const auto [a, b, c] = level.corners(triangle);
    const Vec3d twice = cross(widen(b) - widen(a), widen(c) - widen(a));
    normal = normalized(twice);
    area_m2 = length(twice) / 2;
  }
  /// Within 26 degrees of it, either way.
  bool faces_axis(int axis) const { return std::abs(normal[axis]) > 0.9; }
  bool is_flat() const { return faces_axis(1); }
  /// Built walls are plumb, and the slopes of a terrain are not.
  bool is_wall() const { return std::abs(normal.y) < 0.15; }
};

inline double across_m(const Box3& box) { return widen(std::max(box.size().x, box.size().z)); }

/// The area of the triangles that face along an axis.
inline double area_facing_m2(const Level& level, int axis) {
  double area_m2 = 0;
  for (const Triangle& triangle : level.triangles) {
    if (const Facet facet(level, triangle); facet.faces_axis(axis)) area_m2 += facet.area_m2;
  }
  return area_m2;
}

/// Values with their weights.
using WeightedValues = std::vector<std::pair<float, double>>;

/// There must be a value.
inline float weighted_quantile(WeightedValues values, double share) {
  std::ranges::sort(values);
  double left = 0;
  for (const auto& [value, weight] : values) left += weight * share;
  return std::ranges::find_if(values.begin(), values.end() - 1,
                              [&](const auto& each) { return (left -= each.second) <= 0; })
      ->first;
}

}  // namespace sensebench
