#include "bench/games/game_state.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/frames/frame_filling.hpp"
#include "bench/frames/itinerary.hpp"
#include "bench/games/terrain.hpp"

namespace sensebench::play {
namespace {

std::uint32_t crowd_targets(const Scenario& scenario, std::uint32_t observers) {
  if (scenario.play->game == GameName::kForage && !scenario.crowd.targets)
    return static_cast<std::uint32_t>(std::round(scenario.play->forage.food_share * observers));
  return scenario.crowd.targets_beside(observers);
}

/// The level direction of `offset`, if it has one.
Vec3 direction_or(Vec3 offset, Vec3 otherwise) {
  return length(in_plan(offset)) > 0.001F ? normalized(in_plan(offset)) : otherwise;
}

}  // namespace

GameState::GameState(const World& world, const Scenario& scenario, std::uint32_t crowd)
    : world_(world),
      scenario_(scenario),
      doors_(world.level(), scenario),
      lighting_(scenario.lighting),
      starts_(world, scenario.crowd),
      movement_(world, scenario.play->movement, 1 / scenario.tick_hz) {
  for (const Placement& place : scenario.placements) {
    const auto id = static_cast<AgentId>(actors_.size());
    actors_.push_back({.agent = {.id = id, .kind = place.kind, .height_m = place.height_m},
                       .role = place.role,
                       .place = &place,
                       .number = id,
                       .enters_s = place.appear_s});
  }
  add_crowd(crowd, true);
  add_crowd(crowd_targets(scenario, crowd), false);
  props_.emplace(scenario, static_cast<AgentId>(actors_.size()));
  frame_.id_limit = static_cast<AgentId>(actors_.size()) + props_->size();
}

void GameState::add_crowd(std::uint32_t count, bool observers) {
  for (std::uint32_t number = 0; number < count; ++number) {
    const KindId kind = kind_by_share(scenario_.kinds, observers, number);
    const bool both = observers && (scenario_.crowd.everyone_a_target || scenario_.kinds[kind].role == Role::kBoth);
    const Role role = both ? Role::kBoth : (observers ? Role::kObserver : Role::kTarget);
    actors_.push_back(
        {.agent = {.id = static_cast<AgentId>(actors_.size()), .kind = kind}, .role = role, .number = number});
  }
}

void GameState::bring_in(Actor& actor) {
  constexpr float kOnTheGroundM = 0.5F;
  Agent& agent = actor.agent;
  Random& random = actor.random = Random(scenario_.seed, pair_key(agent.id, agent.generation));
  actor.present = true;
  actor.enters_s = now_s();
  actor.seen.clear();
  actor.walker = {};
  actor.sound_phase = random.unit();
  if (const Placement* place = actor.place) {
    agent.feet = place->route.front();
    agent.anchor = movement_.anchors().find(agent.feet, frame_.open_doors);
    // One that is off the ground, as a camera is, stays where it was put.
    if (distance(agent.anchor.point, agent.feet) <= kOnTheGroundM) actor.walker.at = agent.anchor;
    const Vec3 gaze = place->gaze.value_or(in_plan(place->route[1 % place->route.size()] - agent.feet));
    actor.walker.heading = direction_or(gaze, {1, 0, 0});
    if (place->gaze) actor.pitch = {widen(gaze.y), widen(length(in_plan(gaze)))};
  } else {
    actor.walker.at = starts_.draw(random);
    agent.feet = actor.walker.at.point;
    actor.walker.heading = turned({1, 0, 0}, sin_cos_deg(random.between(0.0, 360.0)));
    const bool crouches = random.chance(scenario_.crowd.crouch_share) && is_target(actor.role);
    agent.height_m = crouches ? kCrouchHeightM : kBodyHeight;
  }
  actor.facing = actor.walker.heading;
}

/// Agents that are there from the start are staggered. One whose coming is an event sounds as it comes.
bool GameState::has_sound_due(const Actor& actor) const {
  const Noises& noises = scenario_.noises;
  const double tick_s = 1 / scenario_.tick_hz;
  const Placement* place = actor.place;
  const bool is_event = place != nullptr && (place->appear_s > 0 || place->vanish_s < noises.interval_s);
  return is_event ? sound_due(noises, 0, now_s() - actor.enters_s, tick_s)
                  : sound_due(noises, actor.sound_phase, now_s(), tick_s);
}

float GameState::take_noise_m(Actor& actor) const {
  const Placement* place = actor.place;
  const bool is_heard_walking = is_target(actor.role) && actor.walker.speed_mps > 0;
  float noise_m = is_heard_walking ? scenario_.noises.ranges_m[static_cast<std::size_t>(actor.gait)] : 0;
  if (place != nullptr && (place->noise_m > 0 || place->route.size() > 1)) noise_m = place->noise_m;
  if (noise_m > 0 && !has_sound_due(actor)) noise_m = 0;
  // From one place, the louder of two sounds is heard wherever the other is.
  return std::max(noise_m, std::exchange(actor.shout_m, 0.0F));
}

void GameState::show(Actor& actor) {
  Agent& agent = actor.agent;
  if (actor.walker.at.valid()) {
    agent.anchor = actor.walker.at;
    agent.feet = agent.anchor.point;
  }
  const Placement* place = actor.place;
  if (place != nullptr && !place->stances.empty()) agent.height_m = height_at(*place, now_s());
  agent.eye = eye_of(agent, world_);
  agent.gaze = pitched(actor.facing, actor.pitch);
  if (is_target(actor.role)) {
    agent.light =
        place != nullptr && place->light ? *place->light : light_on(agent, lighting_, world_, frame_.open_doors);
  }
  enter(frame_, agent, actor.role, take_noise_m(actor));
}

void GameState::begin_tick(const std::function<void(Actor&)>& welcome) {
  begin_frame(frame_, next_tick_++, scenario_.tick_hz);
  doors_.set_doors(now_s(), frame_.open_doors);
  movement_.begin_tick(frame_.open_doors);
  for (Actor& actor : actors_) {
    if (actor.place != nullptr && has_vanished(*actor.place, now_s(), 1 / scenario_.tick_hz)) {
      actor.present = false;
    } else if (!actor.present && has_come(actor.enters_s, now_s())) {
      bring_in(actor);
      welcome(actor);
    }
    if (actor.present) show(actor);
  }
  props_->set_blockers(now_s(), frame_.blockers);
  props_->add_sounds(frame_, now_s() - 1 / scenario_.tick_hz, movement_.anchors());
}

void GameState::inform(const Looks& sight, std::span<const Percept> sounds) {
  for (Actor& actor : actors_) {
    actor.looked = false;
    actor.heard.clear();
  }
  for (const std::uint32_t index : sight.observers) actors_[frame_.observers[index].id].looked = true;
  for (Actor& actor : actors_) {
    if (actor.looked) actor.seen.clear();
    std::erase_if(actor.seen, [&](const Sensed& held) { return find(held.whom) == nullptr; });
  }
  const auto hand_out = [&](std::span<const Percept> percepts, std::vector<Sensed> Actor::* list) {
    for (const Percept& percept : percepts) {
      // A plug-in may name anyone.
      const Agent* target = perceivable(percept.target);
      if (target == nullptr || percept.observer >= actors_.size() || percept.observer == percept.target) continue;
      Actor& observer = actors_[percept.observer];
      (observer.*list)
          .push_back({{target->id, target->generation},
                      percept.grade,
                      target->feet,
                      length_squared(target->feet - observer.agent.feet)});
    }
  };
  hand_out(sight.percepts, &Actor::seen);
  hand_out(sounds, &Actor::heard);
}

Vec3 GameState::wanted_facing(const Actor& actor) const {
  if (actor.look_at) return direction_or(*actor.look_at - actor.agent.feet, actor.facing);
  const Placement* place = actor.place;
  if (place == nullptr) return actor.walker.heading;
  const bool at_its_post = place->gaze && actor.walker.speed_mps == 0;
  return swept(at_its_post ? direction_or(*place->gaze, actor.facing) : actor.walker.heading, *place,
               now_s() - actor.enters_s);
}

void GameState::end_tick() {
  for (Actor& actor : actors_) {
    if (!actor.present) continue;
    movement_.step(actor.walker);
    movement_.turn(actor.facing, wanted_facing(actor));
    actor.look_at.reset();
  }
}

void GameState::send(Actor& actor, Vec3 goal, Gait gait, std::optional<float> top_speed_mps) {
  actor.gait = gait;
  const bool own_speed = actor.place != nullptr && gait == Gait::kWalk;
  const float usual_mps = own_speed ? actor.place->speed_mps : kGaitSpeedsMps[static_cast<std::size_t>(gait)];
  movement_.send(actor.walker, goal, top_speed_mps.value_or(usual_mps));
}

void GameState::remove(Actor& actor) const {
  actor.present = false;
  actor.enters_s = now_s() + spec().respawn_s;
  ++actor.agent.generation;
}

const Agent* GameState::perceivable(AgentId id) const {
  if (id < actors_.size() && actors_[id].present && is_target(actors_[id].role)) return &actors_[id].agent;
  const auto emitter = std::ranges::find(frame_.emitters, id, &Agent::id);
  return emitter == frame_.emitters.end() ? nullptr : &*emitter;
}

Actor* GameState::find(Life life) {
  if (life.id >= actors_.size()) return nullptr;
  Actor& actor = actors_[life.id];
  return actor.present && actor.life() == life ? &actor : nullptr;
}

std::vector<Vec3> GameState::points_around(Actor& actor, float radius_m, std::size_t count) const {
  if (!actor.walker.at.valid()) return {actor.agent.feet};
  return play::points_around(world_.navmesh(), actor.walker.at, radius_m, count, actor.random, frame_.open_doors);
}

Vec3 GameState::far_point(Actor& actor, float radius_m) const {
  return std::ranges::max(points_around(actor, radius_m, 4), {},
                          [&](Vec3 point) { return plan_distance(point, actor.agent.feet); });
}

std::string GameState::name_of(AgentId id) const {
  if (props_->has(id)) return props_->name_of(id);
  const Placement* place = actors_[id].place;
  return place != nullptr && !place->name.empty() ? place->name : std::to_string(id);
}

}  // namespace sensebench::play
