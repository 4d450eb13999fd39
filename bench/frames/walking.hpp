#pragma once

#include <algorithm>
#include <vector>

#include "core/base/angle.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Where a straight walk leaves a polygon, or ends in it.
struct Crossing {
  PolygonId polygon;
  double distance_m;
};

/// Walks straight from `from` along the level, unit `heading`, as far as `length_m` or the first wall or shut door.
std::vector<Crossing> walk_straight(const NavMesh& mesh, const Anchor& from, Vec3 heading, double length_m,
                                    OpenDoors doors);

/// The most that an agent of the crowd, or a placed one, turns on one tick.
inline SinCos turn_a_tick(double tick_hz) {
  constexpr double kTurnDegPerS = 180;
  return sin_cos_deg(std::min(kTurnDegPerS / tick_hz, 180.0));
}

/// Turns the level, unit `heading` toward `wanted`, by `most` at most.
inline Vec3 turn_toward(Vec3 heading, Vec3 wanted, SinCos most) {
  if (heading == wanted || widen(dot(heading, wanted)) >= most.cos) return wanted;
  const bool rightward = heading.x * wanted.z - heading.z * wanted.x >= 0;
  return normalized(turned(heading, {rightward ? most.sin : -most.sin, most.cos}));
}

}  // namespace sensebench
