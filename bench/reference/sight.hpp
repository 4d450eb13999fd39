#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "bench/reference/obstacle.hpp"
#include "bench/reference/pair.hpp"
#include "bench/reference/rays.hpp"
#include "core/model/world.hpp"

namespace sensebench::reference {

/// Where a point lies for an observer, in the terms of one zone.
struct Bearing {
  double distance_m = 0;
  double angle_deg = 0;      ///< Off the gaze, 0 to 180. With a vertical angle, only to the side.
  double elevation_deg = 0;  ///< Above or below the gaze, 0 to 90; measured only with a vertical angle.
};

Vec3d aim_point(const Body& target, const AimPoint& aim);

/// The sight rule, word for word. Of the World it uses the level and the rule alone.
class Sight {
 public:
  Sight(const World& world, const Rays& rays);

  Grade grade(const Pair& pair) const;
  /// Whether `test(grade)` holds for the pair after one of the 12 moves.
  bool grade_after_some_move(const Pair& pair, const std::function<bool(Grade)>& test) const;
  /// Whether any part of the target's body is in a zone and unblocked.
  bool glimpsed(const Pair& pair) const;

  /// The rule's steps, for those who explain its answers.
  const SightRule& rule(const Pair& pair) const { return world_.kind_of(*pair.observer.agent).sight; }
  bool senses(const Pair& pair) const;
  double range_scale(const Pair& pair) const;
  std::vector<Vec3d> aim_points(const Pair& pair) const;
  static Bearing bearing(const Body& observer, Vec3d point, const Zone& zone);
  /// Whether the zone, with its range multiplied by `range_scale`, holds the point.
  static bool holds(const Zone& zone, const Body& observer, Vec3d point, double range_scale);
  /// The index of the first zone that holds `point`, when what stands before the point leaves `share` of the range.
  std::optional<std::size_t> zone_of(const Pair& pair, Vec3d point, double share = 1) const;
  /// That share, for the line from the eye: 0 behind an opaque wall, a body or a blocker.
  double share_left(const Pair& pair, Vec3d point) const;
  /// By opaque walls alone.
  bool blocked(const Pair& pair, Vec3d from, Vec3d to) const;
  /// All that is on the line from the eye, nearest first.
  std::vector<Obstacle> obstacles(const Pair& pair, Vec3d point) const;

  /// Points spread evenly over the target's outline as the observer faces it.
  static std::vector<Vec3d> outline(const Pair& pair);
  /// The share of those that nothing blocks, whatever the zones.
  double exposure(const Pair& pair) const;

 private:
  /// What can stand on some lines that run close together.
  class Sightlines;

  /// The rule, with `share_left(point)` for the line from the eye.
  template <typename Share>
  Grade grade_with(const Pair& pair, const Share& share_left) const;
  /// For lines from the eye to any point of the target's capsule.
  Sightlines sightlines_to_body(const Pair& pair) const;

  const World& world_;
  const Rays& rays_;
  std::vector<GroupMask> opaque_;                      ///< By kind, and so is the next.
  std::vector<std::optional<GroupMask>> translucent_;  ///< None if no group is.
  GroupMask every_group_;
};

}  // namespace sensebench::reference
