#include "core/rays/occluders.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace sensebench {
namespace {

/// A triangle seen from the corner that faces its longest edge, which is the diagonal if it is half of a rectangle.
struct HalfQuad {
  Vec3 corner;
  Vec3 u_end;
  Vec3 v_end;
  DoorId door = kNoDoor;

  HalfQuad(std::array<Vec3, 3> corners, DoorId its_door) : door(its_door) {
    const auto faced_edge = [&](std::size_t at) {
      return length_squared(corners[(at + 1) % 3] - corners[(at + 2) % 3]);
    };
    std::size_t widest = faced_edge(1) > faced_edge(0) ? 1 : 0;
    if (faced_edge(2) > faced_edge(widest)) widest = 2;
    corner = corners[widest];
    u_end = corners[(widest + 1) % 3];
    v_end = corners[(widest + 2) % 3];
    if (std::array{v_end.x, v_end.y, v_end.z} < std::array{u_end.x, u_end.y, u_end.z}) std::swap(u_end, v_end);
  }

  std::array<float, 6> diagonal() const { return {u_end.x, u_end.y, u_end.z, v_end.x, v_end.y, v_end.z}; }
  Vec3d u_edge() const { return widen(u_end) - widen(corner); }
  Vec3d v_edge() const { return widen(v_end) - widen(corner); }
  /// From `point` to the corner that would complete the parallelogram.
  double warp_m(Vec3 point) const { return distance(widen(u_end) + v_edge(), widen(point)); }
};

/// Rounding warps the rectangles of a turned wall a little. A ray within the warp of one is left to Embree.
constexpr double kMaxWarpM = 1e-3;

void add_occluder(const HalfQuad& half, std::optional<Vec3> fourth_corner, BoxedOccluders& found) {
  const Vec3d u_edge = half.u_edge();
  const Vec3d v_edge = half.v_edge();
  const Vec3d area = cross(u_edge, v_edge);
  const Vec3d to_u = cross(v_edge, area) / length_squared(area);
  const Vec3d to_v = cross(area, u_edge) / length_squared(area);
  const double warp_m = fourth_corner ? half.warp_m(*fourth_corner) : 0;
  found.occluders.push_back({
      .corner = half.corner,
      .epsilon_m = narrow(warp_m + widen(Occluder::kRounding) * (length(u_edge) + length(v_edge))),
      .normal = narrow(normalized(area)),
      .uv_gradient = narrow(std::max({length(to_u), length(to_v), length(to_u + to_v)})),
      .to_u = narrow(to_u),
      .is_triangle = fourth_corner ? 0.0F : 1.0F,
      .to_v = narrow(to_v),
      .door = half.door,
  });
  Box3& box = found.boxes.emplace_back();
  for (const Vec3 point : {half.corner, half.u_end, half.v_end, fourth_corner.value_or(half.corner)}) box.add(point);
}

}  // namespace

BoxedOccluders find_occluders(const Level& level, const GroupMask& groups) {
  std::vector<HalfQuad> halves;
  for (const Triangle& triangle : level.triangles) {
    if (!groups[triangle.group]) continue;
    const HalfQuad half(level.corners(triangle), level.groups[triangle.group].door);
    // Below this area the uv_gradient would overflow a float, and no ray in floats can tell the triangle from an edge.
    if (length_squared(cross(half.u_edge(), half.v_edge())) > 1e-40) halves.push_back(half);
  }
  // Triangles that share their diagonal exactly become neighbours, so there is no crack inside a pair.
  std::ranges::stable_sort(halves, {}, &HalfQuad::diagonal);

  BoxedOccluders found;
  for (std::size_t at = 0; at < halves.size(); ++at) {
    const HalfQuad& half = halves[at];
    const HalfQuad* next = at + 1 < halves.size() ? &halves[at + 1] : nullptr;
    const bool paired = next != nullptr && next->diagonal() == half.diagonal() && next->door == half.door &&
                        half.warp_m(next->corner) <= kMaxWarpM;
    add_occluder(half, paired ? std::optional(next->corner) : std::nullopt, found);
    if (paired) ++at;
  }
  return found;
}

}  // namespace sensebench
