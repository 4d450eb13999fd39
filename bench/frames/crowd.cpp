#include "bench/frames/crowd.hpp"

#include <cmath>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/frames/frame_filling.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/frames/walking.hpp"

namespace sensebench {
namespace {

constexpr double kAwayS = 0.1;

/// In plan, `done_s` into the round.
Vec3 point_of(const RoundStep& step, double done_s) {
  const double share = (done_s - widen(step.start_s)) / widen(step.end_s - step.start_s);
  return narrow(lerp(widen(step.from), widen(step.to), share));
}

}  // namespace

Crowd::Crowd(const World& world, const Scenario& scenario, std::uint32_t observers, AgentId first_id)
    : world_(world),
      scenario_(scenario),
      turn_a_tick_(turn_a_tick(scenario.tick_hz)),
      observers_(observers),
      first_id_(first_id) {
  const CrowdSpec& spec = scenario.crowd;
  const std::uint32_t targets = spec.targets_beside(observers);
  if (observers + targets == 0) return;

  const StartingPoints starts(world, spec);
  start_.resize(observers + targets);
  for (std::uint32_t index = 0; index < start_.size(); ++index) {
    const bool observer = index < observers;
    const std::uint32_t number = observer ? index : index - observers;
    Walker& walker = start_[index];
    Random& random = walker.random = Random(scenario.seed, std::uint64_t{number} * 2 + (observer ? 0 : 1));
    walker.agent.id = first_id + index;
    walker.agent.kind = kind_by_share(scenario.kinds, observer, number);
    const bool both = spec.everyone_a_target || scenario.kinds[walker.agent.kind].role == Role::kBoth;
    walker.role = both ? Role::kBoth : (observer ? Role::kObserver : Role::kTarget);

    // The first target runs, so that a lone one can be heard.
    const std::size_t gait = is_target(walker.role) ? 2 - number % 3 : static_cast<std::size_t>(Gait::kWalk);
    walker.noise_m = scenario.noises.ranges_m[gait];
    walker.sound_phase = narrow(random.unit());
    if (random.chance(spec.crouch_share) && is_target(walker.role)) walker.agent.height_m = kCrouchHeightM;
    walker.pitch = sin_cos_deg(random.between(-spec.pitch_deg, spec.pitch_deg) * (observer ? 1 : 0));

    const auto first_step = static_cast<std::uint32_t>(steps_.size());
    plan_round(world.navmesh(), starts.draw(random), kGaitSpeedsMps[gait], observer, random, steps_);
    // Each starts somewhere along its round, so that the first tick is like any other.
    take_round(walker, {first_step, static_cast<std::uint32_t>(steps_.size() - 1)}, random.unit(), 0);
  }
}

void Crowd::take_step(Walker& walker, std::uint32_t index) const {
  walker.step_index = index;
  walker.step = steps_[index];
  walker.slope_ends_s = 0;
}

void Crowd::take_round(Walker& walker, Round round, double share_done, double time_s) const {
  const double done_s = share_done * widen(steps_[round.last_step].end_s);
  walker.round = round;
  walker.round_began_s = time_s - done_s;
  std::uint32_t index = round.first_step;
  while (index < round.last_step && widen(steps_[index].end_s) <= done_s) ++index;
  take_step(walker, index);
  walker.heading = walker.step.heading;
}

/// A jump takes a walker onto the round of another of its role and gait.
void Crowd::roll_for_jumps(Walker& walker, double time_s) const {
  const bool teleports = walker.random.chance(scenario_.crowd.teleports_per_s / scenario_.tick_hz);
  const bool respawns = walker.random.chance(scenario_.crowd.respawns_per_s / scenario_.tick_hz);
  if ((!teleports && !respawns) || time_s == 0 || time_s < walker.away_until_s) return;
  const std::uint32_t index = walker.agent.id - first_id_;
  const std::uint32_t first = index < observers_ ? index % 3 : observers_ + (index - observers_) % 3;
  const std::uint32_t end = index < observers_ ? observers_ : size();
  const std::uint32_t other = first + 3 * walker.random.below((end - first + 2) / 3);
  take_round(walker, start_[other].round, walker.random.unit(), time_s);
  if (respawns) {
    ++walker.agent.generation;
    walker.away_until_s = time_s + walker.random.between(-kAwayS, kAwayS);  // Half are back at once.
  }
}

void Crowd::take_slope(Walker& walker, double time_s) const {
  const RoundStep& step = walker.step;
  while (time_s - walker.round_began_s >= widen(step.end_s)) {
    const bool is_last = walker.step_index == walker.round.last_step;
    if (is_last) walker.round_began_s += widen(step.end_s);
    take_step(walker, is_last ? walker.round.first_step : walker.step_index + 1);
  }
  const double done_s = time_s - walker.round_began_s;
  walker.slope = slope_along(world_.navmesh(), step.polygon, point_of(step, done_s), step.to);
  walker.slope_ends_s = std::lerp(done_s, widen(step.end_s), walker.slope.share);
}

inline void Crowd::advance(Walker& walker, double time_s) const {
  if (time_s - walker.round_began_s >= walker.slope_ends_s) take_slope(walker, time_s);
  walker.heading = turn_toward(walker.heading, walker.step.heading, turn_a_tick_);
}

inline void Crowd::place(const Walker& walker, double time_s, Agent& agent) const {
  Vec3 feet = point_of(walker.step, time_s - walker.round_began_s);
  feet.y = walker.slope.height_at(feet);
  agent.feet = feet;
  agent.anchor = {walker.step.polygon, feet};
  agent.eye = eye_of(agent, world_);
  agent.gaze = pitched(walker.heading, walker.pitch);
}

void Crowd::enter_into(Frame& frame) {
  const bool jumpy = scenario_.crowd.teleports_per_s > 0 || scenario_.crowd.respawns_per_s > 0;
  const double time_s = frame.time_s;
  for (Walker& walker : walkers_) {
    if (jumpy) roll_for_jumps(walker, time_s);
    if (time_s < walker.away_until_s) continue;
    advance(walker, time_s);
    if (!is_target(walker.role)) {
      // In place, as copying an agent that has just been written would stall on each field.
      place(walker, time_s, frame.observers.emplace_back(walker.agent));
      continue;
    }
    Agent target = walker.agent;
    place(walker, time_s, target);
    target.light = light_on(target, scenario_.lighting, world_, frame.open_doors);
    const bool sounds = sound_due(scenario_.noises, widen(walker.sound_phase), time_s, 1 / scenario_.tick_hz);
    enter(frame, target, walker.role, sounds ? walker.noise_m : 0);
  }
}

}  // namespace sensebench
