#pragma once

#include "bench/reference/pair.hpp"

namespace sensebench::reference {

/// Clamps an end of a segment after one of Pair's 12 moves. A segment along the floor that both agents stand on is not
/// lowered: it would pass beneath every wall, and any answer would be borderline.
inline Vec3d kept_on_floor(const Pair& unmoved, Vec3d end, Vec3d other_end) {
  const double floor = unmoved.observer.feet.y;
  if (unmoved.observer.eye.y != floor || unmoved.target.feet.y != floor) return end;
  const auto on_floor = [&](Vec3d point) { return point.y <= floor && point.y >= floor - unmoved.longest_move_m(); };
  return on_floor(end) && on_floor(other_end) ? Vec3d{end.x, floor, end.z} : end;
}

}  // namespace sensebench::reference
