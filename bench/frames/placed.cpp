#include "bench/frames/placed.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <map>

#include "bench/frames/floor_heights.hpp"
#include "bench/frames/frame_filling.hpp"
#include "bench/frames/itinerary.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/frames/walking.hpp"

namespace sensebench {
namespace {

Pose pose_at(const Placement& place, double time_s) {
  Pose pose = along_route(place, time_s);
  const auto next = std::ranges::find_if(place.jumps, [&](const auto& jump) { return !has_come(jump.time_s, time_s); });
  if (next != place.jumps.begin()) {
    const Placement::Jump& last = *std::prev(next);
    pose.at = widen(last.to) + (pose.at - along_route(place, last.time_s).at);
  }
  return pose;
}

}  // namespace

Placed::Placed(const World& world, const Scenario& scenario)
    : world_(world), scenario_(scenario), anchors_(world.navmesh(), world.walker_rays()) {
  std::map<std::string, std::size_t> last_of_name;
  for (const Placement& place : scenario.placements) {
    assert(!leaves_out_heights(place));
    Actor actor{.place = &place, .id = static_cast<AgentId>(names_.size())};
    if (const auto earlier = last_of_name.find(place.name); earlier != last_of_name.end()) {
      Actor& predecessor = actors_[earlier->second];
      predecessor.replaced_s = place.appear_s;
      actor.id = predecessor.id;
      actor.generation = predecessor.generation + 1;
    } else {
      names_.push_back(place.name);
    }
    if (!place.name.empty()) last_of_name[place.name] = actors_.size();
    actors_.push_back(actor);
  }
}

void Placed::rewind() {
  for (Actor& actor : actors_) actor.heading = {};
}

void Placed::enter_into(Frame& frame) {
  const double time_s = frame.time_s;
  const double tick_s = 1 / scenario_.tick_hz;
  const SinCos most_turn = turn_a_tick(scenario_.tick_hz);
  for (Actor& actor : actors_) {
    const Placement& place = *actor.place;
    if (!has_come(place.appear_s, time_s) || has_vanished(place, time_s, tick_s) || has_come(actor.replaced_s, time_s))
      continue;
    const Pose pose = pose_at(place, time_s);
    if (pose.heading != Vec3{}) {
      actor.heading = actor.heading == Vec3{} ? pose.heading : turn_toward(actor.heading, pose.heading, most_turn);
    }
    const Vec3 ahead = place.gaze.value_or(actor.heading == Vec3{} ? Vec3{1, 0, 0} : actor.heading);

    Agent agent{.id = actor.id, .generation = actor.generation, .kind = place.kind, .feet = narrow(pose.at)};
    agent.height_m = height_at(place, time_s);
    agent.eye = eye_of(agent, world_);
    agent.gaze = swept(ahead, place, time_s - place.appear_s);
    agent.light = place.light ? *place.light : light_on(agent, scenario_.lighting, world_, frame.open_doors);
    agent.anchor = anchors_.find(agent.feet, frame.open_doors);
    const bool sounds = sound_due(scenario_.noises, 0, time_s - place.appear_s, tick_s);
    enter(frame, agent, place.role, sounds ? place.noise_m : 0);
  }
}

}  // namespace sensebench
