#include "core/sight/sight_state.hpp"

#include <algorithm>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench {
namespace {

std::vector<Zone> with_kept_zones(const std::vector<Zone>& zones) {
  std::vector<Zone> all = zones;
  for (const Zone& zone : zones) {
    if (zone.keeps()) all.push_back(zone.kept());
  }
  return all;
}

}  // namespace

Vec3 place_aim_point(const Agent& target, const AimPoint& aim) {
  if (aim.at_eye) return target.eye;
  const Vec3 on_axis{0, aim.offset.y * (target.height_m / kBodyHeight), 0};
  if (aim.offset.x == 0 && aim.offset.z == 0) return target.feet + on_axis;
  const Vec3 level_gaze = normalized(in_plan(target.gaze));
  const Vec3 forward = level_gaze == Vec3{} ? Vec3{1, 0, 0} : level_gaze;
  const Vec3 right{-forward.z, 0, forward.x};
  return target.feet + (on_axis + right * aim.offset.x + forward * aim.offset.z);
}

SightState::SightState(const World& world, KindId kind, SightRule rule, const MovingOccluders& occluders)
    : world_(&world),
      rule_(std::move(rule)),
      view_(rule_.zones),
      kept_view_(with_kept_zones(rule_.zones)),
      rays_(&world.sight_rays(kind)),
      translucent_(&world.translucent_walls(kind)),
      regrades_(is_dimmed() || rule_.senses_through_walls()),
      occluders_(&occluders) {}

void SightState::update(const Frame& frame) {
  index_by_id_.resize(frame.id_limit);
  targets_.clear();
  points_.clear();
  keep_room(targets_, frame.targets.size());
  keep_room(points_, frame.targets.size() * rule_.aim_points.size());
  spread_m_ = 0;
  for (std::uint32_t index = 0; index < frame.targets.size(); ++index) {
    const Agent& agent = frame.targets[index];
    if ((world_->kind_of(agent).layer & rule_.senses) == 0) continue;
    const Vec3 centre = place_aim_point(agent, rule_.aim_points.front());
    points_.push_back(centre);
    float spread = 0;
    for (const AimPoint& aim : std::span(rule_.aim_points).subspan(1)) {
      points_.push_back(place_aim_point(agent, aim));
      spread = std::max(spread, distance(centre, points_.back()));
    }
    spread_m_ = std::max(spread_m_, spread);
    const float range_scale = light_scale(rule_.dark_factor, agent);
    // Padded by an epsilon, so that rounding in a broad phase never culls a point that the zone test accepts.
    const float reach = (view_.longest_range_m() * range_scale + spread) * 1.00001F;
    index_by_id_[agent.id] = static_cast<std::uint32_t>(targets_.size());
    targets_.push_back({centre, reach, range_scale, agent.id, index});
  }
}

std::size_t SightState::memory_bytes() const { return heap_bytes(targets_, index_by_id_, points_); }

SightStates::SightStates(const World& world, std::span<const AimPoint> aim_points) {
  for (KindId kind = 0; kind < world.rule().kinds.size(); ++kind) {
    SightRule rule = world.rule().kinds[kind].sight;
    if (!aim_points.empty()) {
      rule.aim_points.assign(aim_points.begin(), aim_points.end());
      rule.min_points = 1;
    }
    if (rule.senses != 0) observing_.push_back(kind);
    const MovingOccluders& occluders = occluders_.try_emplace(rule.bodies, world, rule.bodies).first->second;
    states_.emplace_back(world, kind, std::move(rule), occluders);
  }
  present_.reserve(observing_.size());
}

void SightStates::update(const Frame& frame) {
  begin_tick();
  for (const KindId kind : observing_) {
    if (std::ranges::find(frame.observers, kind, &Agent::kind) != frame.observers.end()) update(frame, kind);
  }
}

void SightStates::begin_tick() { present_.clear(); }

bool SightStates::update(const Frame& frame, KindId kind) {
  if (std::ranges::find(present_, kind) != present_.end()) return false;
  const auto bodies_of = [&](KindId each) { return states_[each].rule().bodies; };
  if (std::ranges::find(present_, bodies_of(kind), bodies_of) == present_.end())
    occluders_.at(bodies_of(kind)).update(frame);
  states_[kind].update(frame);
  present_.push_back(kind);
  return true;
}

std::size_t SightStates::memory_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [bodies, occluders] : occluders_) bytes += occluders.memory_bytes();
  for (const SightState& state : states_) bytes += state.memory_bytes();
  return bytes;
}

}  // namespace sensebench
