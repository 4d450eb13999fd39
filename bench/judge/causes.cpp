#include "bench/judge/causes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace sensebench {
namespace {

using reference::Obstacle;
using reference::Pair;

/// Of the first zone that holds a point, when `share` of the range is left.
Grade grade_at(const reference::Sight& sight, const Pair& pair, Vec3d point, double share = 1) {
  const std::optional<std::size_t> zone = sight.zone_of(pair, point, share);
  return zone ? sight.rule(pair).zones[*zone].grade : Grade::kNone;
}

Grade grade_if_lit(const reference::Sight& sight, Pair pair) {
  Agent lit = *pair.target.agent;
  lit.light = 1;
  pair.target.agent = &lit;
  return sight.grade(pair);
}

Grade grade_if_kept(const reference::Sight& sight, Pair pair, bool kept) {
  pair.kept = kept;
  return sight.grade(pair);
}

/// Whether the rule sees the target only because one of the two eyes is not straight over its feet.
bool is_seen_by_leaning(const reference::Sight& sight, Pair pair) {
  bool leans = false;
  for (reference::Body* body : {&pair.observer, &pair.target}) {
    leans = leans || plan_distance(body->eye, body->feet) > 0.01;
    body->eye = {body->feet.x, body->eye.y, body->feet.z};
  }
  const auto is_hidden = [&](Vec3d point) { return sight.share_left(pair, point) == 0; };
  return leans && sight.grade(pair) == Grade::kNone && std::ranges::any_of(sight.aim_points(pair), is_hidden);
}

/// What does most to hide a point: of the things that leave the least, a wall before anything else, and then the first.
std::optional<Diagnosis> what_hides(const std::vector<Obstacle>& obstacles, double share_left) {
  const auto rank = [&](const Obstacle& obstacle) {
    // Clouds that are each thin enough can hide a point together, and otherwise do nothing.
    const bool is_cloud = obstacle.type == Obstacle::Type::kCloud;
    return std::pair(is_cloud ? (share_left == 0 ? 0 : 1) : obstacle.share, obstacle.type);
  };
  const auto worst = std::ranges::min_element(obstacles, {}, rank);
  if (worst == obstacles.end() || rank(*worst).first == 1) return std::nullopt;
  constexpr std::array kByType{Cause::kThroughMaterial, Cause::kThroughBody, Cause::kThroughBlocker,
                               Cause::kThroughSmoke};
  const bool is_wall = worst->type == Obstacle::Type::kGroup && worst->share == 0;
  return Diagnosis{is_wall ? Cause::kThroughWall : kByType[static_cast<std::size_t>(worst->type)], *worst};
}

/// A point's distance, bearing and elevation, each as a multiple of the zone's bound.
std::array<double, 3> bounds_used(const Zone& zone, const reference::Body& observer, Vec3d point, double range_scale) {
  const reference::Bearing seen = reference::Sight::bearing(observer, point, zone);
  const double half_deg = widen(zone.angle_deg) / 2;
  std::array<double, 3> used{seen.distance_m / (widen(zone.range_m) * range_scale), seen.angle_deg / half_deg, 0};
  if (zone.shape == Shape::kWedge) {
    used[2] = std::abs(2 * (point.y - observer.feet.y) / widen(zone.height_m) - 1);
  } else if (zone.vertical_deg) {
    used[2] = 2 * seen.elevation_deg / widen(*zone.vertical_deg);
  } else if (reference::Sight::bearing(observer, point, {.shape = Shape::kWedge}).angle_deg <= half_deg) {
    std::swap(used[1], used[2]);  // Seen from above, it is within the cone's angle.
  }
  return used;
}

/// Which bound keeps the target out of the nearest zone of at least that grade. None if no bound does.
std::optional<Cause> bound_passed(const reference::Sight& sight, const Pair& pair, Grade least_grade) {
  constexpr std::array kByBound{Cause::kBeyondRange, Cause::kBeyondBearing, Cause::kBeyondElevation};
  double least = std::numeric_limits<double>::infinity();
  std::optional<Cause> cause;
  for (const Vec3d point : sight.aim_points(pair)) {
    if (grade_at(sight, pair, point) >= least_grade) continue;
    for (const Zone& zone : sight.rule(pair).zones) {
      if (zone.grade < least_grade) continue;
      const std::array<double, 3> used =
          bounds_used(pair.kept ? zone.kept() : zone, pair.observer, point, sight.range_scale(pair));
      const auto worst = std::ranges::max_element(used);
      if (*worst <= 1) break;
      if (*worst >= least) continue;
      least = *worst;
      const bool one_bound = std::ranges::count_if(used, [](double multiple) { return multiple > 1; }) == 1;
      cause = one_bound ? kByBound[static_cast<std::size_t>(worst - used.begin())] : Cause::kOutsideZone;
    }
  }
  return cause;
}

/// The rule does not see the target, and the sensor does.
Diagnosis diagnose_false_sight(const reference::Sight& sight, const Pair& pair) {
  if (!sight.senses(pair)) return {Cause::kNotSensed};
  std::vector<Vec3d> in_a_zone = sight.aim_points(pair);
  std::erase_if(in_a_zone, [&](Vec3d point) { return !sight.zone_of(pair, point); });
  if (in_a_zone.size() >= sight.rule(pair).min_points) {
    // Overlooking one body or blocker is likelier than overlooking a wall.
    Diagnosis found{Cause::kThroughWall};
    for (const Vec3d point : in_a_zone) {
      const double share = sight.share_left(pair, point);
      if (found.cause != Cause::kThroughWall || sight.zone_of(pair, point, share)) continue;
      found = what_hides(sight.obstacles(pair, point), share).value_or(found);
    }
    return sight.glimpsed(pair) ? Diagnosis{Cause::kPartlyCovered, found.obstacle} : found;
  }
  if (sight.glimpsed(pair)) return {Cause::kZoneEdge};
  if (!pair.kept && grade_if_kept(sight, pair, true) != Grade::kNone) return {Cause::kGainedInKeepZone};
  if (grade_if_lit(sight, pair) != Grade::kNone) return {Cause::kTooDark};
  return {bound_passed(sight, pair, Grade::kSuspicious).value_or(Cause::kOutsideZone)};
}

/// The first thing on the lines to the points that the rule sees, if too few of those lines have nothing on them.
std::optional<Diagnosis> what_is_seen_past(const reference::Sight& sight, const Pair& pair) {
  std::optional<Obstacle> first;
  std::uint32_t bare_lines = 0;
  for (const Vec3d point : sight.aim_points(pair)) {
    const double share = sight.share_left(pair, point);
    if (!sight.zone_of(pair, point, share)) continue;
    std::vector<Obstacle> obstacles = sight.obstacles(pair, point);
    // Agents that overlap are no likely reason: engines ignore a collider that a ray starts in.
    std::erase_if(obstacles, [&](const Obstacle& each) {
      const double before_target_m = (1 - each.fraction) * distance(pair.observer.eye, point);
      return each.type == Obstacle::Type::kBody && each.share == 1 &&
             (each.fraction == 0 || before_target_m < 2 * widen(kBodyRadius));
    });
    if (share == 0 && !obstacles.empty())
      return Diagnosis{Cause::kNearSense, what_hides(obstacles, 0).value_or(Diagnosis{}).obstacle};
    if (obstacles.empty()) ++bare_lines;
    if (!first && !obstacles.empty()) first = obstacles.front();
  }
  if (!first || bare_lines >= sight.rule(pair).min_points) return std::nullopt;
  if (first->type == Obstacle::Type::kGroup) return Diagnosis{Cause::kBehindMaterial, first};
  return Diagnosis{first->type == Obstacle::Type::kBody ? Cause::kBehindBody : Cause::kBehindSmoke, first};
}

bool has_part_with_grade(const reference::Sight& sight, const Pair& pair, Grade grade) {
  return std::ranges::any_of(reference::Sight::outline(pair),
                             [&](Vec3d point) { return grade_at(sight, pair, point) == grade; });
}

/// For a miss: what is unusual about where the target stands.
Cause cause_by_place(const reference::Sight& sight, const Pair& pair) {
  // Before cover, as a ledge nearly always hides the feet of whoever stands on it.
  const double eye_above_feet = pair.observer.eye.y - pair.target.feet.y;
  if (eye_above_feet < 0 || eye_above_feet > widen(pair.target.agent->height_m)) return Cause::kHeightDifference;
  if (sight.exposure(pair) < 1) return Cause::kPartlyCovered;
  return has_part_with_grade(sight, pair, Grade::kNone) ? Cause::kZoneEdge : Cause::kInPlainView;
}

/// The rule sees the target, and the sensor does not.
Diagnosis diagnose_missed_sight(const reference::Sight& sight, const Pair& pair) {
  if (pair.kept && grade_if_kept(sight, pair, false) == Grade::kNone) return {Cause::kLoseSightEarly};
  if (is_seen_by_leaning(sight, pair)) return {Cause::kLeaning};
  const std::optional<Diagnosis> past = what_is_seen_past(sight, pair);
  if (past && past->cause == Cause::kNearSense) return *past;

  // Just off the floor, or the floor itself would be the obstacle.
  const Vec3d ankles = pair.observer.feet + Vec3d{0, 0.01, 0};
  const auto hidden_from_feet = [&](Vec3d point) { return sight.blocked(pair, ankles, point); };
  if (std::ranges::all_of(sight.aim_points(pair), hidden_from_feet)) return {Cause::kLowObstacle};
  const Cause by_place = cause_by_place(sight, pair);
  return past ? Diagnosis{past->cause, past->obstacle, by_place} : Diagnosis{by_place};
}

/// Both see the target.
Diagnosis diagnose_wrong_grade(const reference::Sight& sight, const Pair& pair, Grade expected, Grade reported) {
  const std::vector<Vec3d> points = sight.aim_points(pair);
  for (const Vec3d point : points) {
    const double share = sight.share_left(pair, point);
    // Too high a grade is that of a point with nothing on its line, and too low a one that of a point with more.
    const bool explains = reported > expected ? grade_at(sight, pair, point) == reported
                                              : share > 0 && grade_at(sight, pair, point, share) == expected;
    if (share == 1 || !explains) continue;
    const std::optional<Diagnosis> found = what_hides(sight.obstacles(pair, point), share);
    if (!found || found->cause == Cause::kThroughWall) continue;
    return {reported > expected ? found->cause : Cause::kBehindMaterial, found->obstacle};
  }
  if (grade_if_kept(sight, pair, !pair.kept) == reported)
    return {pair.kept ? Cause::kLoseSightEarly : Cause::kGainedInKeepZone};
  if (has_part_with_grade(sight, pair, reported)) return {Cause::kZoneEdge};
  if (grade_if_lit(sight, pair) == reported) return {Cause::kTooDark};
  const auto is_as_high = [&](Vec3d point) { return grade_at(sight, pair, point) >= reported; };
  const std::optional<Cause> bound =
      std::ranges::none_of(points, is_as_high) ? bound_passed(sight, pair, reported) : std::nullopt;
  return {bound.value_or(sight.exposure(pair) < 1 ? Cause::kPartlyCovered : Cause::kInPlainView)};
}

/// By what lies between a listener and a sound that is in its range.
Diagnosis diagnose_way(reference::Hearing& hearing, const Pair& pair, float range_m, Grade expected, Grade reported) {
  const HearingRule& rule = hearing.rule(pair);
  const std::vector<Obstacle> obstacles = hearing.obstacles(pair);
  const auto thickest = std::ranges::min_element(obstacles, {}, &Obstacle::share);
  const std::optional<Obstacle> wall = obstacles.empty() ? std::nullopt : std::optional(*thickest);
  const double share = wall ? wall->share : 1;
  if (reported < expected) {
    if (share == 1)
      return wall ? Diagnosis{Cause::kBehindMaterial, wall, Cause::kInTheOpen} : Diagnosis{Cause::kInTheOpen};
    const bool heard_straight = hearing.grade(pair, hearing.straight_m(pair), range_m) == expected;
    return {heard_straight ? Cause::kMuffled : Cause::kRoundACorner, wall};
  }
  if (rule.direct && share == 1) return {Cause::kInTheOpen};
  if (rule.direct && share > 0) return {Cause::kTooMuffled, wall};
  if (!rule.round_corners) return {Cause::kThroughWall, wall};
  if (!pair.observer.agent->anchor.valid() || !pair.target.agent->anchor.valid()) return {Cause::kOffNavmesh, wall};
  return {hearing.connected(pair) ? Cause::kLongerWayRound : Cause::kNoWayThrough, wall};
}

Diagnosis diagnose_hearing(reference::Hearing& hearing, const Pair& pair, float range_m, Grade expected,
                           Grade reported) {
  if (!hearing.senses(pair)) return {Cause::kNotSensed};
  if (range_m <= 0) return {Cause::kNoSound};
  const double reach_m = hearing.reach_m(pair, range_m);
  const Diagnosis by_way = distance(pair.observer.feet, pair.target.feet) > reach_m
                               ? Diagnosis{Cause::kOutOfRange}
                               : diagnose_way(hearing, pair, range_m, expected, reported);
  if (reach_m == widen(range_m)) return by_way;
  const double travel_m = hearing.travel(pair, std::max(reach_m, widen(range_m))).distance_m;
  const Grade by_anyone = hearing.grade(pair, travel_m * reach_m / widen(range_m), range_m);
  const bool explains = reported > expected ? by_anyone >= reported : by_anyone <= reported;
  return explains ? Diagnosis{.cause = Cause::kListenerRange, .otherwise = by_way.cause} : by_way;
}

}  // namespace

std::span<const CauseText> cause_texts() {
  static constexpr auto kTexts = std::to_array<CauseText>({
      {"no_such_agent", "the observer or the target is not in the frame"},
      {"not_sensed", "the target is the observer itself, or on a layer that it does not sense"},
      {"through_wall", "a wall that stops the sense stands on the line"},
      {"through_body", "the target is in a zone, and hidden by another agent's body"},
      {"through_blocker", "the target is in a zone, and hidden by a solid blocker"},
      {"through_smoke", "the target is in a zone, behind more smoke than can be seen through"},
      {"through_material", "a material on the line leaves too little of the range"},
      {"outside_zone", "the target is beyond more than one bound of the nearest zone"},
      {"beyond_range", "the target is too far away for the nearest zone"},
      {"beyond_bearing", "the target is too far to the side for the nearest zone"},
      {"beyond_elevation", "the target is too far above or below the nearest zone"},
      {"gained_in_keep_zone", "the target is only within the lose-sight bounds, and was not seen at the last look"},
      {"lose_sight_late", "the sensor gains targets where it should, and keeps them beyond the lose-sight bounds"},
      {"lose_sight_early", "the target was seen at the last look, and is still within the lose-sight bounds"},
      {"too_dark", "the answer would be right if the target were fully lit"},
      {"partly_covered", "part of the body is hidden, and part is in view"},
      {"zone_edge", "the body lies across the edge of a zone"},
      {"near_sense", "the target is hidden, and in a zone that needs no line of sight"},
      {"leaning", "the line is clear only because an eye leans out from over its feet"},
      {"behind_body", "another agent's body is on the line, and the rule does not count it"},
      {"behind_smoke", "smoke is on the line, and it is thin enough to see through"},
      {"behind_material", "a material is on the line, and the rule senses the target through it"},
      {"low_obstacle", "the line is clear from the observer's eyes, and blocked from its feet"},
      {"height_difference", "the target is wholly above or below the level of the eyes"},
      {"in_plain_view", "the whole body is in view, and well inside a zone"},
      {"no_sound", "the target makes no sound on this tick"},
      {"out_of_range", "even the straight line is longer than the sound's range"},
      {"listener_range", "the answer would be right without this listener's own acuity or max_range"},
      {"too_muffled", "the walls on the line leave too little of the range, and no way round makes up for it"},
      {"muffled", "walls are on the line, and they leave enough of the range"},
      {"off_navmesh", "the straight line is no way for the sound, and an agent is off the navmesh"},
      {"no_way_through", "the straight line is no way for the sound, and no walk joins the two"},
      {"longer_way_round", "the sound must go round, and that way is longer than the sensor takes it to be"},
      {"round_a_corner", "the straight line is blocked, and the way round is short enough"},
      {"in_the_open", "nothing stands between the two"},
      {"tracks_unseen", "the observer knows where the target is now, not where it last saw or heard it"},
      {"told_by_another", "the observer knows where a target is that only another observer senses"},
      {"never_sensed_there", "the observer believes a target is over 1 m from any place where it sensed one"},
  });
  static_assert(kTexts.size() == static_cast<std::size_t>(Cause::kNeverSensedThere) + 1);
  return kTexts;
}

Diagnosis diagnose(const Truth& truth, const Pair& pair, Grade expected, Grade reported, std::size_t thread) {
  if (truth.sense() == Sense::kHearing) {
    return diagnose_hearing(truth.reference().hearing(thread), pair, truth.sound_range_m(*pair.target.agent), expected,
                            reported);
  }
  const reference::Sight& sight = truth.reference().sight();
  if (expected == Grade::kNone) return diagnose_false_sight(sight, pair);
  return reported == Grade::kNone ? diagnose_missed_sight(sight, pair)
                                  : diagnose_wrong_grade(sight, pair, expected, reported);
}

}  // namespace sensebench
