#include "core/rays/crossing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace sensebench {
namespace {

Vec3d unit_normal_of(const std::array<Vec3, 3>& triangle) {
  return normalized(cross(widen(triangle[1]) - widen(triangle[0]), widen(triangle[2]) - widen(triangle[0])));
}

}  // namespace

std::optional<double> plane_crossing(const Segment& segment, const std::array<Vec3, 3>& triangle) {
  const Vec3d normal = unit_normal_of(triangle);
  const double start = dot(normal, widen(segment.from) - widen(triangle[0]));
  const double end = dot(normal, widen(segment.to) - widen(triangle[0]));
  if (start * end >= 0 || std::max(std::abs(start), std::abs(end)) <= widen(kCoplanarM)) return std::nullopt;
  const double fraction = start / (start - end);
  const double margin = widen(free_share_of(segment.to - segment.from));
  return fraction > margin && fraction < 1 - margin ? std::optional(fraction) : std::nullopt;
}

std::optional<double> triangle_crossing(const Segment& segment, const std::array<Vec3, 3>& triangle, double overlap_m) {
  const std::optional<double> fraction = plane_crossing(segment, triangle);
  if (!fraction) return std::nullopt;
  const Vec3d point = lerp(widen(segment.from), widen(segment.to), *fraction);
  const Vec3d normal = unit_normal_of(triangle);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d edge = widen(triangle[(i + 1) % 3]) - widen(triangle[i]);
    if (dot(cross(normal, edge), point - widen(triangle[i])) < -overlap_m * length(edge)) return std::nullopt;
  }
  return fraction;
}

}  // namespace sensebench
