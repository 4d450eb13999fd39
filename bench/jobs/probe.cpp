#include "bench/jobs/probe.hpp"

#include "bench/frames/frame_filling.hpp"
#include "bench/frames/props.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/reference/reference.hpp"
#include "bench/sensors/live_sensor.hpp"
#include "bench/text/names.hpp"

namespace sensebench {

Scenario with_keeping_twins(Scenario scenario) {
  for (KindSpec twin : std::vector(scenario.kinds)) {
    std::vector<Zone>& zones = twin.kind.sight.zones;
    for (const Zone& zone : std::vector(zones)) {
      if (zone.keeps()) zones.push_back(zone.kept());
    }
    scenario.kinds.push_back(std::move(twin));
  }
  return scenario;
}

std::vector<std::optional<ProbeAnswer>> probe(const World& world, const Scenario& scenario, const SensorSpec& sensor,
                                              std::span<const PairRow> rows) {
  const bool hears = sensor.sense == Sense::kHearing;
  const Workers workers(1);
  const AnchorFinder anchors(world.navmesh(), world.walker_rays());
  LiveSensor live(sensor.on_every_tick(), world, workers, Pace{});
  std::optional<reference::Reference> measurer;
  if (hears && lower_case(sensor.strategy) == "reference") measurer.emplace(world, workers);

  const DoorTimetable doors(world.level(), scenario);
  const Props props(scenario, 2);
  Frame frame{.id_limit = 2 + props.size()};
  const auto completed = [&](Agent agent, std::optional<Vec3> eye, std::optional<float> light) {
    agent.generation = frame.tick;
    agent.eye = eye.value_or(eye_of(agent, world));
    agent.light = light ? *light : light_on(agent, scenario.lighting, world, frame.open_doors);
    if (hears) agent.anchor = anchors.find(agent.feet, frame.open_doors);
    return agent;
  };

  std::vector<std::optional<ProbeAnswer>> answers;
  for (const PairRow& row : rows) {
    std::optional<ProbeAnswer>& answer = answers.emplace_back();
    if (hears ? !row.range_m : !row.gaze) continue;
    const float range_m = row.range_m.value_or(0);
    doors.set_doors(row.time_s, frame.open_doors);
    props.set_blockers(row.time_s, frame.blockers);
    const auto kind = static_cast<KindId>(row.observer_kind + (row.kept ? scenario.kinds.size() / 2 : 0));
    const Agent observer =
        completed({.id = 0, .kind = kind, .feet = row.observer, .gaze = row.gaze.value_or(Agent{}.gaze)}, row.eye, {});
    const Agent target = completed({.id = 1, .kind = row.target_kind, .feet = row.target, .height_m = row.height_m},
                                   row.target_eye, row.light);
    frame.observers = {observer};
    frame.targets.clear();
    frame.sounds.clear();
    enter(frame, target, Role::kTarget, range_m);

    const Looks& looks = live.answer(frame);
    answer = ProbeAnswer{.grade = looks.percepts.empty() ? Grade::kNone : looks.percepts.front().grade};
    if (measurer && answer->grade != Grade::kNone) {
      answer->distance_m =
          measurer->hearing()
              .travel({observer, target, frame}, widen(world.kind_of(observer).hearing.range_m(range_m)))
              .distance_m;
    }
    frame.time_s = ++frame.tick / scenario.tick_hz;
  }
  return answers;
}

}  // namespace sensebench
