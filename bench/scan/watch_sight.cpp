#include "bench/scan/watch_sight.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numbers>
#include <numeric>

#include "bench/frames/surroundings.hpp"
#include "core/base/angle.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench::scan {
namespace {

/// Above 0 for a point to the right of the gaze.
float side_of_gaze(const Agent& observer, Vec3 point) {
  return observer.gaze.x * (point.z - observer.eye.z) - observer.gaze.z * (point.x - observer.eye.x);
}

bool is_ahead_of(const Agent& observer, Vec3 point) { return dot(in_plan(observer.gaze), point - observer.eye) > 0; }

/// The gaze turned toward a point, as far as `most` either way, with its pitch kept.
Vec3 gaze_toward(const Agent& observer, Vec3 point, SinCos most) {
  const Vec3 toward = normalized(in_plan(point - observer.eye));
  const float run = length(in_plan(observer.gaze));
  if (toward == Vec3{}) return observer.gaze;
  if (widen(dot(toward, observer.gaze)) >= most.cos * widen(run)) return toward * run + Vec3{0, observer.gaze.y, 0};
  return turned(observer.gaze, {side_of_gaze(observer, point) > 0 ? most.sin : -most.sin, most.cos});
}

std::vector<std::uint32_t> indices_below(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

std::size_t greatest_depth(const OccludersByKind& occluders) {
  std::size_t depth = 0;
  for (const auto& entry : occluders) depth = std::max(depth, entry.second.depth);
  return depth;
}

/// No aim point is further than this from its target's feet, in plan.
float aim_radius_m(const SightRule& rule) {
  float radius_m = 0;
  for (const AimPoint& aim : rule.aim_points) radius_m = std::max(radius_m, length(in_plan(aim.offset)));
  return radius_m;
}

}  // namespace

OccludersByKind occluders_for(const World& world, const Rounds& rounds) {
  OccludersByKind occluders;
  for (const Round& round : rounds.rounds)
    occluders.try_emplace(round.kind, world.level(), world.rule().kinds[round.kind].sight.walls.opaque());
  return occluders;
}

RoundsSight::RoundsSight(const Site& site, const Rounds& rounds, const OccludersByKind& occluders)
    : site_(site),
      rounds_(rounds),
      occluders_(occluders),
      blockers_(site.world, 0),
      batch_(greatest_depth(occluders)),
      hints_(site.world.rule().kinds.size()) {
  for (KindId kind = 0; kind < site.world.rule().kinds.size(); ++kind) {
    // The players must not hide each other, so the placed agents' bodies come as blockers.
    SightRule rule = site.world.rule().kinds[kind].sight;
    rule.bodies = 0;
    states_.emplace_back(site.world, kind, std::move(rule), blockers_);
  }
}

template <typename Look>
void RoundsSight::look_at_each(std::span<const std::uint32_t> players, const Look& look) {
  queued_.size = 0;
  queued_.make_room(lines_.size());
  for (const std::uint32_t player : players) look(player);
  if (queued_.size == 0) return;

  std::vector<HintRow>& hints = hints_[observer_.kind];
  hints.resize(std::max(hints.size(), frame_.targets.size()));
  const std::span<const std::uint32_t> clear =
      batch_.cast(queued_, {occluders_.at(observer_.kind), states_[observer_.kind].rays(), frame_.open_doors, hints})
          .clear;
  for (const std::uint32_t ray : clear) lines_[queued_.tags[ray]] = Line::kClear;
  for (const std::uint32_t ray : clear) look(queued_.hint_rows[ray]);
}

std::vector<float> RoundsSight::shares(std::span<const Vec3> feet, float height_m) {
  place_players(feet, height_m);
  std::vector<std::bitset<Rounds::kInstants>> seen_at(feet.size());
  const std::vector<std::uint32_t> players = indices_below(feet.size());
  for (const Round& round : rounds_.rounds) {
    if (!is_in_reach(round.eyes, round.kind)) continue;
    for (const Glance& sample : round.samples) {
      if (!may_be_in_view(sample, sample)) continue;
      turn_to(sample);
      look_at_each(players, [&](std::uint32_t player) {
        if (!seen_at[player][sample.instant] && sees(sample.observer, player)) seen_at[player].set(sample.instant);
      });
    }
  }

  std::vector<float> shares;
  std::vector<std::uint32_t> missed;
  for (const std::uint32_t player : players) {
    std::uint32_t samples = 0;
    if (seen_at[player].none()) {
      missed.push_back(player);
    } else {
      for (std::size_t instant = 0; instant < rounds_.weights.size(); ++instant)
        samples += seen_at[player][instant] ? rounds_.weights[instant] : 0;
    }
    // One that is seen only between the samples counts as seen in half of one.
    shares.push_back(std::max(static_cast<float>(samples), 0.5F) / Rounds::kInstants);
  }
  for (const std::uint32_t player : never_seen(std::move(missed))) shares[player] = 0;
  return shares;
}

bool RoundsSight::ever_sees_any(std::span<const Vec3> feet, float height_m) {
  place_players(feet, height_m);
  return never_seen(indices_below(feet.size())).size() < feet.size();
}

void RoundsSight::place_players(std::span<const Vec3> feet, float height_m) {
  frame_.id_limit = static_cast<AgentId>(site_.scenario.placements.size());
  frame_.targets.clear();
  for (const Vec3 at : feet) {
    Agent player{.id = frame_.id_limit++, .kind = kPlayerKind, .feet = at, .height_m = height_m};
    player.eye = eye_of(player, site_.world);
    frame_.targets.push_back(player);
  }
  players_ = bounds_of(feet);
  surroundings_ = nullptr;
}

std::vector<std::uint32_t> RoundsSight::never_seen(std::vector<std::uint32_t> players) {
  std::vector<std::uint8_t> seen(frame_.targets.size());
  for (const Round& round : rounds_.rounds) {
    if (!is_in_reach(round.eyes, round.kind)) continue;
    for (std::size_t index = 0; index < round.glances.size() && !players.empty(); ++index) {
      const Glance& glance = round.glances[index];
      const Glance& before = round.glances[glance.follows ? index - 1 : index];
      if (!may_be_in_view(before, glance)) continue;
      turn_to(glance);
      const double arc_deg = glance.free_sweep_deg;
      const SinCos half_arc = sin_cos_deg(std::min(arc_deg / 2, 180.0));
      look_at_each(players, [&](std::uint32_t player) {
        const bool now =
            arc_deg > 0 ? sees_in_arc(glance.observer, arc_deg, half_arc, player) : sees(glance.observer, player);
        if (now || sees_in_passing(before, glance, player)) seen[player] = 1;
      });
      std::erase_if(players, [&](std::uint32_t player) { return seen[player] != 0; });
    }
  }
  return players;
}

bool RoundsSight::is_in_reach(const Box3& eyes, KindId kind) const {
  const SightState& state = states_[kind];
  if ((state.rule().senses & site_.world.rule().kinds[kPlayerKind].layer) == 0) return false;
  const auto gap_m = [&](int axis) {
    return std::max({eyes.min[axis] - players_.max[axis], players_.min[axis] - eyes.max[axis], 0.0F});
  };
  return length(Vec3{gap_m(0), 0, gap_m(2)}) <= (state.view().longest_range_m() + aim_radius_m(state.rule())) * 1.001F;
}

/// A broad phase in plan: a circle round the players against each zone, as it moves and turns between the glances.
bool RoundsSight::may_be_in_view(const Glance& before, const Glance& glance) const {
  constexpr double kDegree = std::numbers::pi / 180;
  const Agent& observer = glance.observer;
  const SightRule& rule = states_[observer.kind].rule();
  const Vec3d offset = widen(in_plan(lerp(players_.min, players_.max, 0.5F) - observer.eye));
  const double radius_m = widen(length(in_plan(players_.size())) / 2 + aim_radius_m(rule) +
                                distance(before.observer.eye, observer.eye) + 0.1F);
  if (length(offset) <= radius_m) return true;
  const auto angle_to = [&](Vec3d direction) {
    return std::acos(std::clamp(dot(normalized(direction), normalized(widen(in_plan(observer.gaze)))), -1.0, 1.0));
  };
  const double off_gaze = angle_to(offset) - std::asin(radius_m / length(offset)) -
                          angle_to(widen(in_plan(before.observer.gaze))) - glance.free_sweep_deg / 2 * kDegree;
  const bool level = observer.gaze.y == 0;
  return std::ranges::any_of(rule.zones, [&](const Zone& zone) {
    // A cone that is tilted, or wider than a half space, is wider in plan than its angle.
    const bool keeps_angle = zone.shape == Shape::kWedge || (level && zone.angle_deg < 180);
    return length(offset) - radius_m <= widen(zone.range_m) &&
           (!keeps_angle || off_gaze <= widen(zone.angle_deg) / 2 * kDegree);
  });
}

void RoundsSight::turn_to(const Glance& glance) {
  const World& world = site_.world;
  const Agent& observer = glance.observer;
  const Surroundings& surroundings = *glance.surroundings;
  const bool new_doors = surroundings_ == nullptr || surroundings_->open_doors != surroundings.open_doors;
  if (new_doors) {
    frame_.open_doors = surroundings.open_doors;
    for (Agent& player : frame_.targets)
      player.light = light_on(player, site_.scenario.lighting, world, frame_.open_doors);
  }
  SightState& state = states_[observer.kind];
  if (surroundings_ != &surroundings || observer_.id != observer.id) {
    frame_.blockers = surroundings.blockers;
    for (const Agent& body : surroundings.bodies) {
      if (body.id != observer.id && (world.kind_of(body).layer & world.kind_of(observer).sight.bodies) != 0)
        frame_.blockers.push_back(body_of(body));
    }
    blockers_.update(frame_);
    state.update(frame_);
  }
  if (new_doors || observer_.id != observer.id || observer_.eye != observer.eye)
    lines_.assign(frame_.targets.size() * state.rule().aim_points.size(), Line::kUntested);
  surroundings_ = &surroundings;
  observer_ = observer;
}

bool RoundsSight::sees(const Agent& observer, std::uint32_t player) {
  const SightState& state = states_[observer.kind];
  const std::span<const Vec3> points = state.aim_points(player);
  const auto blocked = [&](Vec3 point) {
    if (observer.eye != observer_.eye) return state.rays().blocked({observer.eye, point}, frame_.open_doors);
    const auto aim = static_cast<std::size_t>(std::ranges::find(points, point) - points.begin());
    const auto index = static_cast<std::uint32_t>(player * points.size() + aim);
    Line& line = lines_[index];
    if (line == Line::kUntested) {
      queued_.add({observer.eye, point}, player, index);
      line = Line::kBlocked;
    }
    return line == Line::kBlocked;
  };
  Work work;
  return state.look_with(observer, player, frame_.open_doors, blocked, work) != Grade::kNone;
}

bool RoundsSight::sees_in_arc(Agent observer, double arc_deg, SinCos half_arc, std::uint32_t player) {
  const SightState& state = states_[observer.kind];
  const Agent centred = observer;
  for (const Vec3 point : state.aim_points(player)) {
    observer.gaze = gaze_toward(centred, point, half_arc);
    if (sees(observer, player)) return true;
  }
  // Facing a point is the best way to see it, except for a tilted zone with corners, which reach above and below its
  // middle.
  const auto has_corners = [](const Zone& zone) { return zone.vertical_deg.has_value(); };
  if (centred.gaze.y == 0 || std::ranges::none_of(state.rule().zones, has_corners)) return false;
  const int steps = static_cast<int>(std::ceil(arc_deg / 2));
  const SinCos step = sin_cos_deg(arc_deg / steps);
  observer.gaze = turned(centred.gaze, {-half_arc.sin, half_arc.cos});
  for (int done = 0; done <= steps; ++done, observer.gaze = turned(observer.gaze, step)) {
    if (sees(observer, player)) return true;
  }
  return false;
}

/// An aim point that changes sides between two glances was dead ahead at some time, however narrow the zone.
bool RoundsSight::sees_in_passing(const Glance& before, const Glance& glance, std::uint32_t player) {
  for (const Vec3 point : states_[glance.observer.kind].aim_points(player)) {
    const float side_before = side_of_gaze(before.observer, point);
    const float side = side_of_gaze(glance.observer, point);
    if (side_before * side >= 0 || !(is_ahead_of(before.observer, point) || is_ahead_of(glance.observer, point)))
      continue;
    const float when = side_before / (side_before - side);
    Agent observer = glance.observer;
    observer.feet = lerp(before.observer.feet, observer.feet, when);
    observer.eye = lerp(before.observer.eye, observer.eye, when);
    observer.gaze = gaze_toward(observer, point, {0, -1});
    if (sees(observer, player)) return true;
  }
  return false;
}

}  // namespace sensebench::scan
