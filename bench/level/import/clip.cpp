#include "bench/level/import/clip.hpp"

#include <utility>

namespace sensebench {
namespace {

/// The part of a convex polygon whose coordinate on `axis`, minus `bound`, has the sign of `side` or is zero.
std::vector<Vec3d> cut_by_clip_plane(const std::vector<Vec3d>& polygon, int axis, double bound, double side) {
  std::vector<Vec3d> kept;
  for (std::size_t at = 0; at < polygon.size(); ++at) {
    Vec3d low = polygon[at];
    Vec3d high = polygon[(at + 1) % polygon.size()];
    if ((low[axis] - bound) * side >= 0) kept.push_back(low);
    // The triangles on both sides of an edge take its ends in the same order, so that no crack opens between them.
    if (low[axis] > high[axis]) std::swap(low, high);
    if (low[axis] >= bound || high[axis] <= bound) continue;
    const Vec3d p = lerp(low, high, (bound - low[axis]) / (high[axis] - low[axis]));
    kept.push_back({axis == 0 ? bound : p.x, axis == 1 ? bound : p.y, axis == 2 ? bound : p.z});
  }
  return kept;
}

}  // namespace

// Sutherland and Hodgman 1974.
std::vector<Vec3d> clip_to_box(std::vector<Vec3d> polygon, const Box3& box) {
  for (int axis = 0; axis < 3; ++axis) {
    polygon = cut_by_clip_plane(polygon, axis, widen(box.min[axis]), 1);
    polygon = cut_by_clip_plane(polygon, axis, widen(box.max[axis]), -1);
  }
  return polygon;
}

}  // namespace sensebench
