#include "bench/fit/sightings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "bench/frames/surroundings.hpp"
#include "bench/judge/poses.hpp"
#include "bench/reference/sight.hpp"
#include "bench/trace/trace_survey.hpp"
#include "core/base/hash.hpp"

namespace sensebench::fit {
namespace {

using AgentList = std::vector<Agent> Frame::*;

/// An agent of one frame in another, where it usually has the same index.
const Agent* same_agent(const std::vector<Agent>& agents, const Agent& agent, std::size_t index) {
  const auto is_it = [&](const Agent& other) { return other.id == agent.id && other.generation == agent.generation; };
  if (index < agents.size() && is_it(agents[index])) return &agents[index];
  const auto found = std::ranges::find_if(agents, is_it);
  return found == agents.end() ? nullptr : &*found;
}

/// Where an agent was `age_s` before a still, between two frames if need be.
std::optional<Agent> pose_before(const std::deque<Still>& stills, std::size_t still, AgentList list, const Agent& agent,
                                 std::size_t index, float age_s) {
  const double time_s = stills[still].frame.time_s - widen(age_s);
  for (; stills[still].frame.time_s > time_s; --still) {
    if (!stills[still].follows) return std::nullopt;
  }
  const Frame& before = stills[still].frame;
  const Agent* from = same_agent(before.*list, agent, index);
  if (from == nullptr) return std::nullopt;
  if (before.time_s == time_s) return *from;

  const Frame& after = stills[still + 1].frame;
  const Agent* to = same_agent(after.*list, agent, index);
  if (to == nullptr) return std::nullopt;
  return pose_between(*from, *to, (time_s - before.time_s) / (after.time_s - before.time_s));
}

/// The observer's eye and gaze, as a hypothesis has them.
reference::Body viewpoint(const Hypothesis& guess, const Scope& scope, const Agent& observer) {
  reference::Body body(observer);
  body.eye = eye_by(guess, scope, observer, false);
  Vec3d& gaze = body.gaze;
  if (guess.has(Quirk::kReversedGaze)) gaze = -gaze;
  if (guess.has(Quirk::kGazeTurnedLeft)) gaze = {gaze.z, gaze.y, -gaze.x};
  if (guess.has(Quirk::kGazeTurnedRight)) gaze = {-gaze.z, gaze.y, gaze.x};
  if (guess.has(Quirk::kFlatGaze)) gaze = normalized(in_plan(gaze));
  return body;
}

Vec3d point_aimed_at(const Hypothesis& guess, const Scope& scope, Agent target, const AimPoint& aim) {
  if (guess.has(Quirk::kIgnoresCrouch)) {
    target.height_m = kBodyHeight;
    target.eye = eye_of(target, *scope.world);
  }
  return aim.at_eye ? eye_by(guess, scope, target, true) : reference::aim_point(reference::Body(target), aim);
}

std::pair<Vec3d, Vec3d> ray_to(const Hypothesis& guess, const reference::Body& observer, Vec3d point) {
  const Vec3d from = guess.ray_height_m ? observer.feet + Vec3d{0, widen(*guess.ray_height_m), 0} : observer.eye;
  return {from, guess.has(Quirk::kLevelRay) ? Vec3d{point.x, from.y, point.z} : point};
}

/// The keys with the greatest weights, the greatest first.
std::vector<std::uint32_t> heaviest(const std::map<std::uint32_t, double>& weights, std::size_t most) {
  std::vector<std::uint32_t> keys;
  for (const auto& [key, weight] : weights) keys.push_back(key);
  std::ranges::stable_sort(keys, std::greater(), [&](std::uint32_t key) { return weights.at(key); });
  keys.resize(std::min(keys.size(), most));
  return keys;
}

/// A box round a triangle, and round those of `hit` that carry its face on. It is deep enough for the wall's other
/// side.
Box3 box_round_face(const Level& level, std::uint32_t triangle, const std::map<std::uint32_t, double>& hit) {
  constexpr float kDepthM = 0.6F;
  constexpr float kFlatM = 0.01F;
  const auto corners_of = [&](std::uint32_t index) { return level.corners(level.triangles[index]); };
  const std::array<Vec3, 3> first = corners_of(triangle);
  const Vec3 normal = normalized(cross(first[1] - first[0], first[2] - first[0]));
  const auto is_in_plane = [&](Vec3 point) { return std::abs(dot(point - first[0], normal)) < kFlatM; };
  Box3 box;
  const auto take = [&](std::uint32_t index) {
    for (const Vec3 corner : corners_of(index)) {
      for (const float side : {-1.0F, 1.0F}) box.add(corner + (normal * kDepthM + Vec3{kFlatM, kFlatM, kFlatM}) * side);
    }
  };
  take(triangle);
  for (Vec3 size; std::exchange(size, box.size()) != box.size();) {
    for (const auto& [other, weight] : hit) {
      const std::array<Vec3, 3> corners = corners_of(other);
      const auto touches = [&](Vec3 corner) { return box.overlaps({corner, corner}); };
      if (std::ranges::all_of(corners, is_in_plane) && std::ranges::any_of(corners, touches)) take(other);
    }
  }
  return box;
}

}  // namespace

template <typename Visit>
void Sightings::for_each_pair(const Visit& visit) const {
  const auto reach_squared = narrow(scope_.reach_m * scope_.reach_m);
  for (std::uint32_t index = 0; index < stills_.size(); ++index) {
    const Still& still = stills_[index];
    for (const std::uint32_t row : still.looked) {
      const Agent& observer = still.frame.observers[row];
      if (observer.kind != scope_.kind || mix_bits(pair_key(index, observer.id)) % row_stride_ != 0) continue;
      const std::span<const Percept> said = percepts_of(still.said, observer.id);
      const std::span<const Percept> before = percepts_of(still.said_before, observer.id);
      for (std::uint32_t column = 0; column < still.frame.targets.size(); ++column) {
        const Agent& target = still.frame.targets[column];
        const Reported now = said_of(said, observer.id, target.id);
        if (now == Reported::kNone && length_squared(target.feet - observer.feet) > reach_squared) continue;
        if (target.id == observer.id) continue;
        // A trace may start in mid-game.
        const Reported last = scope_.lag_s && still.frame.tick == 0 ? now : said_of(before, observer.id, target.id);
        visit(Observation{index, row, column, now, last != Reported::kNone, now != last || !scope_.lag_s});
      }
    }
  }
}

Sightings::Sightings(const World& world, const Lines& lines, const Footage& footage, KindId kind, Purpose purpose)
    : Observations(scope_of(world, footage, kind, Sense::kSight, purpose)), lines_(lines), stills_(footage.stills()) {
  constexpr std::uint64_t kMostPairs = 6'000'000;
  std::uint64_t pairs = 0;
  for (const Still& still : stills_) pairs += still.looked.size() * still.frame.targets.size();
  row_stride_ = 1 + pairs / kMostPairs;

  std::vector<float> seen_at_m;
  for_each_pair([&](const Observation& pair) {
    const Frame& frame = stills_[pair.still].frame;
    if (pair.said != Reported::kNone && (pair.kept || !scope_.lag_s))
      seen_at_m.push_back(distance(frame.observers[pair.observer].feet, frame.targets[pair.target].feet));
  });
  usual_reach_m_ = std::max(upper_quantile(std::move(seen_at_m), 0.99), 1.0);
  const Zone longest =
      std::ranges::max(scope_.intended().sight.zones, {}, [](const Zone& zone) { return zone.kept().range_m; });
  scope_.reach_m = std::max(2 * usual_reach_m_, 1.2 * widen(longest.kept().range_m)) + 2;
}

bool Sightings::changes_soon(const Observation& observation) const {
  constexpr double kSoonS = 0.4;
  const Frame& frame = stills_[observation.still].frame;
  const auto ahead = static_cast<std::size_t>(std::ceil(kSoonS / scope_.pace.shortest_s));
  const Still& later = stills_[std::min(observation.still + ahead, stills_.size() - 1)];
  return said_of(later.said, frame.observers[observation.observer].id, frame.targets[observation.target].id) !=
         observation.said;
}

void Sightings::draw(const Hypothesis& guess) {
  Reservoir wrong(2000);
  Reservoir changed(4000);
  Reservoir changing(3000);
  Reservoir seen(1500);
  Reservoir unseen(3000);
  changes_ = 0;
  for_each_pair([&](const Observation& pair) {
    const bool is_change = scope_.lag_s ? pair.fresh : pair.kept == (pair.said == Reported::kNone);
    changes_ += is_change ? 1 : 0;
    Reservoir& stratum = error_of(guess, pair) == 1     ? wrong
                         : is_change                    ? changed
                         : changes_soon(pair)           ? changing
                         : pair.said != Reported::kNone ? seen
                                                        : unseen;
    stratum.offer(pair);
  });

  sample_.clear();
  wrong.pour_into(sample_);
  if (scope_.purpose == Purpose::kDiagnose) {
    const reference::Sight sight(*scope_.world, lines_.exact_rays());
    for (Observation& each : sample_) {
      const Frame& frame = stills_[each.still].frame;
      reference::Pair pair(frame.observers[each.observer], frame.targets[each.target], frame);
      pair.kept = each.kept;
      each.excused = each.said != Reported::kNone && sight.grade(pair) == Grade::kNone && sight.glimpsed(pair);
    }
    // Then they are what a sensor that claims to be exact has failed for.
    if (std::ranges::all_of(sample_, &Observation::excused)) {
      for (Observation& each : sample_) each.excused = false;
    }
  }
  for (const Reservoir* stratum : {&changed, &changing, &seen, &unseen}) stratum->pour_into(sample_);
  // In this order a pass over the sample walks through the footage once, and finds the frames before in the cache.
  std::ranges::sort(sample_, {},
                    [](const Observation& each) { return std::tuple(each.still, each.observer, each.target); });
}

float Sightings::error_of(const Hypothesis& guess, const Observation& observation) const {
  const float full_error = observation.excused ? kExcusedError : 1;
  // The judge forgives even a fresh answer for its lag, and a diagnosis is about the judge's defects.
  const double fresh_lag_s = scope_.purpose == Purpose::kDiagnose ? scope_.lag_s.value_or(0) : 0;
  const double lag_s = observation.fresh ? fresh_lag_s : widen(guess.hold_s);
  const double oldest_s = stills_[observation.still].frame.time_s - lag_s;
  for (std::size_t still = observation.still;; --still) {
    const std::optional<Grade> grade = look(guess, observation, still);
    if (!grade || observation.agrees_with(*grade))
      return observation.fresh && still != observation.still ? kExcusedError : 0;
    // Before its clip, the answer may well have been right.
    if (!stills_[still].follows)
      return stills_[still].frame.time_s - scope_.pace.shortest_s >= oldest_s ? kExcusedError : full_error;
    if (stills_[still - 1].frame.time_s < oldest_s - kTraceClockS || lag_s == 0) return full_error;
  }
}

std::optional<Grade> Sightings::look(const Hypothesis& guess, const Observation& observation, std::size_t still) const {
  const Frame& frame = stills_[observation.still].frame;
  if (still == observation.still && guess.age_s == 0)
    return grade(guess, stills_[still], frame.observers[observation.observer], frame.targets[observation.target],
                 observation.kept);
  const std::optional<Agent> observer =
      pose_before(stills_, still, &Frame::observers, frame.observers[observation.observer], observation.observer,
                  guess.observer_is_aged ? guess.age_s : 0);
  const std::optional<Agent> target =
      pose_before(stills_, still, &Frame::targets, frame.targets[observation.target], observation.target, guess.age_s);
  if (!observer || !target) return std::nullopt;
  return grade(guess, stills_[still], *observer, *target, observation.kept);
}

Grade Sightings::grade(const Hypothesis& guess, const Still& still, const Agent& observer, const Agent& target,
                       bool kept) const {
  const SightRule& rule = guess.sight;
  if ((rule.senses & scope_.world->kind_of(target).layer) == 0) return Grade::kNone;
  const reference::Body from = viewpoint(guess, scope_, observer);
  const double scale = widen(guess.range_scale * (rule.dark_factor + (1 - rule.dark_factor) * target.light));
  const auto grade_at = [&](Vec3d point, double share) {
    for (const bool widened : {false, true}) {
      for (const Zone& own : rule.zones) {
        if (widened && !(kept && own.keeps())) continue;
        Zone zone = widened ? own.kept() : own;
        zone.angle_deg *= guess.angle_scale;
        const double left = zone.through_walls ? 1 : share;
        if (left > 0 && reference::Sight::holds(zone, from, point, scale * left)) return zone.grade;
      }
    }
    return Grade::kNone;
  };

  std::uint32_t seen = 0;
  Grade best = Grade::kNone;
  for (const AimPoint& aim : rule.aim_points) {
    const Vec3d point = point_aimed_at(guess, scope_, target, aim);
    Grade grade = grade_at(point, 1);
    if (grade == Grade::kNone) continue;
    const auto [start, end] = ray_to(guess, from, point);
    const double share = lines_.sight_share(guess, *scope_.world, still, observer.id, target.id, start, end);
    if (share < 1) grade = grade_at(point, share);
    seen += grade != Grade::kNone ? 1 : 0;
    best = std::max(best, grade);
  }
  return seen >= rule.min_points ? best : Grade::kNone;
}

double Sightings::vagueness(const Hypothesis& guess) const {
  // The longer an answer may be held, the more frames each change could have come in. That costs the log of their
  // number, and an error costs the log of its odds: about one in 400.
  constexpr double kErrorNats = 6;
  if (scope_.purpose != Purpose::kFit) return 0;
  return changes_ * std::log1p(widen(guess.hold_s) / scope_.pace.shortest_s) / kErrorNats;
}

std::vector<Hypothesis> Sightings::seeds(const Hypothesis& base) const {
  Hypothesis plain = base;
  plain.sight.zones = {{.range_m = narrow(usual_reach_m_)}};
  plain.sight.aim_points = SightRule{}.aim_points;
  plain.sight.min_points = 1;
  plain.sight.bodies = 0;
  plain.sight.senses = kAllLayers;
  std::vector<Hypothesis> seeds{plain};
  // Under any of these the plain rule is so wrong that its best fit is to see nothing, from where no edit leads on.
  using enum Quirk;
  for (const Quirk quirk : {kReversedGaze, kGazeTurnedLeft, kGazeTurnedRight}) seeds.emplace_back(plain).toggle(quirk);
  if (scope_.grades) seeds.emplace_back(plain).sight.zones.front().grade = Grade::kSuspicious;
  std::map<LayerMask, double> seen;
  double all_seen = 0;
  for (const Observation& each : sample_) {
    if (each.said == Reported::kNone) continue;
    seen[scope_.world->kind_of(stills_[each.still].frame.targets[each.target]).layer] += widen(each.weight);
    all_seen += widen(each.weight);
  }
  LayerMask sensed = 0;
  for (const auto& [layer, pairs] : seen) sensed |= pairs > all_seen / 100 ? layer : 0;
  for (std::size_t index = 0, count = seeds.size(); index < count && sensed != scope_.layers; ++index) {
    seeds.push_back(seeds[index]);
    seeds.back().sight.senses = sensed;
  }
  return seeds;
}

Clues Sightings::clues(const Hypothesis& guess) const {
  constexpr std::size_t kSuspects = 3;
  const Level& level = scope_.world->level();
  std::map<std::uint32_t, double> hiding_groups;
  std::map<std::uint32_t, double> hiding_triangles;
  std::map<std::uint32_t, double> clear_groups;
  for (const Observation& each : sample_) {
    if (error_of(guess, each) < 1) continue;
    const Frame& frame = stills_[each.still].frame;
    const Vec3d point = point_aimed_at(guess, scope_, frame.targets[each.target], guess.sight.aim_points.front());
    const auto [from, to] = ray_to(guess, viewpoint(guess, scope_, frame.observers[each.observer]), point);
    const OpenDoors doors = lines_.doors(guess, frame);
    const bool is_seen = each.said != Reported::kNone;
    std::set<std::uint32_t> groups;
    for (const reference::Hit& hit : lines_.hits(guess, from, to, doors)) {
      if ((guess.sight.walls.shares[hit.group] == 0) == is_seen) groups.insert(hit.group);
    }
    // Wrong rows, and pairs that a wrong bound lets in, are behind any number of walls.
    for (const std::uint32_t group : groups)
      (is_seen ? hiding_groups : clear_groups)[group] += widen(each.weight) / std::pow(groups.size(), 2);
    const std::optional<RayHit> first = lines_.first_hit(from, to, doors);
    if (is_seen && first && !groups.empty()) hiding_triangles[first->triangle] += widen(each.weight);
  }
  Clues found{heaviest(hiding_groups, kSuspects), heaviest(clear_groups, kSuspects)};
  for (const std::uint32_t triangle : heaviest(hiding_triangles, 1))
    found.hole = box_round_face(level, triangle, hiding_triangles);
  return found;
}

std::vector<Edit> Sightings::edits(const Hypothesis& guess) const { return sight_edits(guess, scope_, clues(guess)); }

}  // namespace sensebench::fit
