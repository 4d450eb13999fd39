#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/model/frame.hpp"

namespace sensebench::reference {

/// An agent in double precision.
struct Body {
  const Agent* agent;
  Vec3d feet;
  Vec3d eye;
  Vec3d gaze;

  explicit Body(const Agent& from)
      : agent(&from), feet(widen(from.feet)), eye(widen(from.eye)), gaze(widen(from.gaze)) {}

  /// An answer is borderline if a move this small changes it: 1 mm, or 4 ULPs where those are more.
  double nudge_m(int axis) const {
    const float size = std::abs(agent->feet[axis]);
    return std::max(0.001, 4 * widen(std::nextafter(size, std::numeric_limits<float>::infinity()) - size));
  }
};

/// An observer and a target: the input of the rule.
struct Pair {
  Body observer;
  Body target;
  const Frame* frame;  ///< For its doors, bodies and blockers.
  bool kept = false;   ///< The observer saw the target at its last look.
  double slack_m = 0;  ///< Added to every length inside a wall or a cloud.

  Pair(const Agent& who, const Agent& whom, const Frame& in) : observer(who), target(whom), frame(&in) {}

  OpenDoors doors() const { return frame->open_doors; }

  double longest_move_m() const {
    double longest_m = 0;
    for (int axis = 0; axis < 3; ++axis)
      longest_m = std::max({longest_m, observer.nudge_m(axis), target.nudge_m(axis)});
    return longest_m;
  }

  /// Whether `test(moved)` holds after one of the 12 moves: either end, either way along an axis. No such move
  /// shortens a line that meets a wall or a cloud head on, so those are also tried as much thinner and thicker.
  template <typename Test>
  bool after_some_move(const Test& test) const {
    for (const auto end : {&Pair::observer, &Pair::target}) {
      for (int axis = 0; axis < 3; ++axis) {
        for (const double way : {-1.0, 1.0}) {
          const double size = way * (this->*end).nudge_m(axis);
          const Vec3d move{axis == 0 ? size : 0, axis == 1 ? size : 0, axis == 2 ? size : 0};
          Pair moved = *this;
          (moved.*end).feet = (this->*end).feet + move;
          (moved.*end).eye = (this->*end).eye + move;
          if (test(moved)) return true;
        }
      }
    }
    for (const double way : {-1.0, 1.0}) {
      Pair slack = *this;
      slack.slack_m = way * longest_move_m();
      if (test(slack)) return true;
    }
    return false;
  }
};

/// Clamps an end of a segment after one of Pair's 12 moves. A segment along the floor that both agents stand on is not
/// lowered: it would pass beneath every wall, and any answer would be borderline.
inline Vec3d kept_on_floor(const Pair& unmoved, Vec3d end, Vec3d other_end) {
  const double floor = unmoved.observer.feet.y;
  if (unmoved.observer.eye.y != floor || unmoved.target.feet.y != floor) return end;
  const auto on_floor = [&](Vec3d point) { return point.y <= floor && point.y >= floor - unmoved.longest_move_m(); };
  return on_floor(end) && on_floor(other_end) ? Vec3d{end.x, floor, end.z} : end;
}

}  // namespace sensebench::reference
