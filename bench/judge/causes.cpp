#include "bench/judge/causes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sensebench {
namespace {

using reference::Pair;

Grade grade_if_lit(const reference::Sight& sight, Pair pair) {
  Agent lit = *pair.target.agent;
  lit.light = 1;
  pair.target.agent = &lit;
  return sight.grade(pair);
}

/// The rule does not see the target, and the sensor does.
Cause cause_of_false_sight(const reference::Sight& sight, const Pair& pair) {
  if (!sight.senses(pair)) return Cause::kNotSensed;
  const auto in_a_zone = [&](Vec3d point) { return sight.zone_of(pair, point, sight.range_scale(pair)).has_value(); };
  if (std::ranges::count_if(sight.aim_points(pair), in_a_zone) >= sight.rule(pair).min_points) {
    return sight.glimpsed(pair) ? Cause::kPartlyCovered : Cause::kThroughWall;
  }
  if (sight.glimpsed(pair)) return Cause::kZoneEdge;
  return grade_if_lit(sight, pair) != Grade::kNone ? Cause::kTooDark : Cause::kOutsideZone;
}

/// The rule sees the target, and the sensor does not, or at another grade.
Cause cause_of_lost_sight(const reference::Sight& sight, const Pair& pair, Grade reported) {
  const auto has_reported_grade = [&](Vec3d point) {
    const auto zone = sight.zone_of(pair, point, sight.range_scale(pair));
    return (zone ? sight.rule(pair).zones[*zone].grade : Grade::kNone) == reported;
  };
  const auto on_edge = [&] { return std::ranges::any_of(reference::Sight::outline(pair), has_reported_grade); };
  if (reported != Grade::kNone) {
    if (on_edge()) return Cause::kZoneEdge;
    if (grade_if_lit(sight, pair) == reported) return Cause::kTooDark;
    return sight.exposure(pair) < 1 ? Cause::kPartlyCovered : Cause::kInPlainView;
  }

  // Just off the floor, or the floor itself would be the obstacle.
  const Vec3d ankles = pair.observer.feet + Vec3d{0, 0.01, 0};
  const auto hidden_from_feet = [&](Vec3d point) { return sight.blocked(pair, ankles, point); };
  if (std::ranges::all_of(sight.aim_points(pair), hidden_from_feet)) return Cause::kLowObstacle;
  // Before cover, as a ledge nearly always hides the feet of whoever stands on it.
  const double eye_above_feet = pair.observer.eye.y - pair.target.feet.y;
  if (eye_above_feet < 0 || eye_above_feet > widen(pair.target.agent->height_m)) return Cause::kHeightDifference;
  if (sight.exposure(pair) < 1) return Cause::kPartlyCovered;
  return on_edge() ? Cause::kZoneEdge : Cause::kInPlainView;
}

Cause cause_in_hearing(reference::Hearing& hearing, const Pair& pair, float range_m, bool reported_more) {
  if (!hearing.senses(pair)) return Cause::kNotSensed;
  if (range_m <= 0) return Cause::kNoSound;
  if (distance(pair.observer.feet, pair.target.feet) > widen(range_m)) return Cause::kOutOfRange;
  if (hearing.goes_direct(pair)) return Cause::kInTheOpen;
  if (!reported_more) return hearing.blocker(pair) ? Cause::kRoundACorner : Cause::kInTheOpen;
  if (!pair.observer.agent->anchor.valid() || !pair.target.agent->anchor.valid()) return Cause::kOffNavmesh;
  return hearing.connected(pair) ? Cause::kLongerWayRound : Cause::kNoWayThrough;
}

}  // namespace

std::span<const CauseText> cause_texts() {
  static constexpr std::array<CauseText, 17> kTexts{{
      {"no_such_agent", "the observer or the target is not in the frame"},
      {"not_sensed", "the target is the observer itself, or on a layer that it does not sense"},
      {"through_wall", "the target is in a zone, and wholly hidden"},
      {"outside_zone", "the target is beyond the range or the angle of every zone"},
      {"too_dark", "the answer would be right if the target were fully lit"},
      {"partly_covered", "part of the body is hidden, and part is in view"},
      {"zone_edge", "the body lies across the edge of a zone"},
      {"low_obstacle", "the line is clear from the observer's eyes, and blocked from its feet"},
      {"height_difference", "the target is wholly above or below the level of the eyes"},
      {"in_plain_view", "the whole body is in view, and well inside a zone"},
      {"no_sound", "the target makes no sound on this tick"},
      {"out_of_range", "even the straight line is longer than the sound's range"},
      {"off_navmesh", "the straight line is no way for the sound, and an agent is off the navmesh"},
      {"no_way_through", "the straight line is no way for the sound, and no walk joins the two"},
      {"longer_way_round", "the sound must go round, and that way is longer than the sensor takes it to be"},
      {"round_a_corner", "the straight line is blocked, and the way round is short enough"},
      {"in_the_open", "nothing stands between the two"},
  }};
  static_assert(kTexts.size() == static_cast<std::size_t>(Cause::kInTheOpen) + 1);
  return kTexts;
}

Cause find_cause(const Truth& truth, const Pair& pair, Grade expected, Grade reported, std::size_t thread) {
  if (truth.sense() == Sense::kHearing) {
    return cause_in_hearing(truth.reference().hearing(thread), pair, truth.sound_range_m(*pair.target.agent),
                            reported > expected);
  }
  const reference::Sight& sight = truth.reference().sight();
  return expected == Grade::kNone ? cause_of_false_sight(sight, pair) : cause_of_lost_sight(sight, pair, reported);
}

}  // namespace sensebench
