#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/angle.hpp"
#include "core/base/random.hpp"
#include "core/space/navmesh.hpp"

namespace sensebench {

/// Draws points evenly, by area, from some polygons of a navmesh.
class GroundSampler {
 public:
  GroundSampler(const NavMesh& mesh, std::span<const PolygonId> ground);
  Anchor draw(Random& random) const;

 private:
  struct Piece {
    PolygonId polygon;
    std::array<Vec3, 3> corners;
  };
  const NavMesh& mesh_;
  std::vector<Piece> pieces_;
  std::vector<double> area_so_far_;
};

/// Where a straight walk leaves a polygon, or ends in it.
struct Crossing {
  PolygonId polygon;
  double distance_m;
};

/// Walks straight from `from` along the level, unit `heading`, as far as `length_m` or the first wall or shut door.
std::vector<Crossing> walk_straight(const NavMesh& mesh, const Anchor& from, Vec3 heading, double length_m,
                                    OpenDoors doors);

/// A stretch of a route within one polygon, at one speed. A wait is a step that goes nowhere.
struct RouteStep {
  Vec3 from;
  Vec3 to;
  Vec3 heading;  ///< The way to face.
  PolygonId polygon = kNoPolygon;
  float start_s = 0;
  float end_s = 0;
};

/// Appends a round from `start`: a few straight legs out, and the same way back, never through a door.
/// With `waits`, the walker stands at each turn for long enough to make it, and at times for longer.
void plan_round(const NavMesh& mesh, const Anchor& start, float speed_mps, bool waits, Random& random,
                std::vector<RouteStep>& steps);

/// How fast an agent turns.
inline constexpr double kTurnDegPerS = 180;

/// Turns the level, unit `heading` toward `wanted`, by `most` at most.
inline Vec3 turn_toward(Vec3 heading, Vec3 wanted, SinCos most) {
  if (heading == wanted || widen(dot(heading, wanted)) >= most.cos) return wanted;
  const bool rightward = heading.x * wanted.z - heading.z * wanted.x >= 0;
  return normalized(turned(heading, {rightward ? most.sin : -most.sin, most.cos}));
}

}  // namespace sensebench
