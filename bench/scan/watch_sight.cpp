#include "bench/scan/watch_sight.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>

#include "bench/frames/surroundings.hpp"
#include "core/base/angle.hpp"
#include "core/geometry/box_tree.hpp"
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

}  // namespace

RoundsSight::RoundsSight(const Site& site, const Rounds& rounds) : site_(site), rounds_(rounds) {
  for (KindId kind = 0; kind < site.world.rule().kinds.size(); ++kind) {
    // The players must not hide each other, so the placed agents' bodies come as blockers.
    SightRule rule = site.world.rule().kinds[kind].sight;
    rule.bodies = 0;
    states_.emplace_back(site.world, kind, std::move(rule));
  }
}

std::vector<float> RoundsSight::shares(std::span<const Vec3> feet, float height_m) {
  place_players(feet, height_m);
  std::vector<std::bitset<Rounds::kInstants>> seen_at(feet.size());
  for (const Round& round : rounds_.rounds) {
    if (!is_in_reach(round.eyes, round.kind)) continue;
    for (const Glance& sample : round.samples) {
      if (!is_in_reach({sample.observer.eye, sample.observer.eye}, round.kind)) continue;
      turn_to(sample);
      for (std::uint32_t player = 0; player < feet.size(); ++player) {
        if (!seen_at[player][sample.instant] && sees(sample.observer, player)) seen_at[player].set(sample.instant);
      }
    }
  }

  std::vector<float> shares;
  std::vector<std::uint32_t> missed;
  for (std::uint32_t player = 0; player < feet.size(); ++player) {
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
  std::vector<std::uint32_t> all(feet.size());
  std::iota(all.begin(), all.end(), 0U);
  return never_seen(std::move(all)).size() < feet.size();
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
  for (const Round& round : rounds_.rounds) {
    if (!is_in_reach(round.eyes, round.kind)) continue;
    for (std::size_t index = 0; index < round.glances.size() && !players.empty(); ++index) {
      const Glance& glance = round.glances[index];
      const Glance& before = round.glances[glance.follows ? index - 1 : index];
      if (!is_in_reach(bounds_of(std::array{before.observer.eye, glance.observer.eye}), round.kind)) continue;
      turn_to(glance);
      std::erase_if(players, [&](std::uint32_t player) {
        const bool seen = glance.free_sweep_deg > 0 ? sees_in_arc(glance.observer, glance.free_sweep_deg, player)
                                                    : sees(glance.observer, player);
        return seen || sees_in_passing(before, glance, player);
      });
    }
  }
  return players;
}

bool RoundsSight::is_in_reach(const Box3& eyes, KindId kind) const {
  const SightState& state = states_[kind];
  if ((state.rule().senses & site_.world.rule().kinds[kPlayerKind].layer) == 0) return false;
  float aside_m = 0;
  for (const AimPoint& aim : state.rule().aim_points) aside_m = std::max(aside_m, length(in_plan(aim.offset)));
  const auto gap_m = [&](int axis) {
    return std::max({eyes.min[axis] - players_.max[axis], players_.min[axis] - eyes.max[axis], 0.0F});
  };
  return length(Vec3{gap_m(0), 0, gap_m(2)}) <= (state.view().longest_range_m() + aside_m) * 1.001F;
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
    const auto cast = [&] { return state.rays().blocked({observer.eye, point}, frame_.open_doors); };
    if (observer.eye != observer_.eye) return cast();
    const auto aim = static_cast<std::size_t>(std::ranges::find(points, point) - points.begin());
    Line& line = lines_[player * points.size() + aim];
    if (line == Line::kUntested) line = cast() ? Line::kBlocked : Line::kClear;
    return line == Line::kBlocked;
  };
  Work work;
  return state.look_with(observer, player, frame_.open_doors, blocked, work) != Grade::kNone;
}

bool RoundsSight::sees_in_arc(Agent observer, double arc_deg, std::uint32_t player) {
  const SightState& state = states_[observer.kind];
  const Agent centred = observer;
  const SinCos most = sin_cos_deg(std::min(arc_deg / 2, 180.0));
  for (const Vec3 point : state.aim_points(player)) {
    observer.gaze = gaze_toward(centred, point, most);
    if (sees(observer, player)) return true;
  }
  // Facing a point is the best way to see it, except for a tilted zone with corners, which reach above and below its
  // middle.
  const auto has_corners = [](const Zone& zone) { return zone.vertical_deg.has_value(); };
  if (centred.gaze.y == 0 || std::ranges::none_of(state.rule().zones, has_corners)) return false;
  const int steps = static_cast<int>(std::ceil(arc_deg / 2));
  const SinCos step = sin_cos_deg(arc_deg / steps);
  observer.gaze = turned(centred.gaze, sin_cos_deg(-arc_deg / 2));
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
