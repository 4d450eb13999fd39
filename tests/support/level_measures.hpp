#pragma once

#include <string>
#include <vector>

#include "core/geometry/level.hpp"

namespace sensebench::test {

/// Points to a triangle's front, and is as long as its area.
inline Vec3d area_vector(const Level& level, const Triangle& triangle) {
  const auto [a, b, c] = level.corners(triangle);
  return cross(widen(b) - widen(a), widen(c) - widen(a)) / 2;
}

inline Vec3d area_vector(const Level& level) {
  Vec3d sum;
  for (const Triangle& triangle : level.triangles) sum = sum + area_vector(level, triangle);
  return sum;
}

inline double surface_area(const Level& level) {
  double sum = 0;
  for (const Triangle& triangle : level.triangles) sum += length(area_vector(level, triangle));
  return sum;
}

/// Each as "name/material".
inline std::vector<std::string> group_labels(const Level& level) {
  std::vector<std::string> labels;
  labels.reserve(level.groups.size());
  for (const Group& group : level.groups) labels.push_back(group.name + "/" + group.material);
  return labels;
}

}  // namespace sensebench::test
