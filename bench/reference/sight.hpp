#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "bench/reference/pair.hpp"
#include "bench/reference/rays.hpp"
#include "core/model/world.hpp"

namespace sensebench::reference {

/// Where a point lies for an observer.
struct Bearing {
  double distance_m = 0;
  double angle_deg = 0;  ///< Off the gaze, 0 to 180.
};

/// The sight rule, word for word. Of the World it uses the level and the rule alone.
class Sight {
 public:
  Sight(const World& world, const Rays& rays) : world_(world), rays_(rays) {}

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
  static Bearing bearing(const Body& observer, Vec3d point, Shape shape);
  /// The index of the first zone that holds `point`.
  std::optional<std::size_t> zone_of(const Pair& pair, Vec3d point, double range_scale) const;
  bool blocked(const Pair& pair, Vec3d from, Vec3d to) const;
  std::optional<Hit> blocker(const Pair& pair, Vec3d point) const;

  /// Points spread evenly over the target's outline as the observer faces it.
  static std::vector<Vec3d> outline(const Pair& pair);
  /// The share of those that nothing blocks, whatever the zones.
  double exposure(const Pair& pair) const;

 private:
  /// The rule, with `hidden(point)` for the ray from the eye.
  template <typename Hidden>
  Grade grade_with(const Pair& pair, const Hidden& hidden) const;
  /// For rays from the eye to any point of the target's capsule.
  Corridor corridor_to_body(const Pair& pair) const;

  const World& world_;
  const Rays& rays_;
};

}  // namespace sensebench::reference
