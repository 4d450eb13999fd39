#include "bench/jobs/scene.hpp"

#include <utility>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/frames/floor_heights.hpp"
#include "bench/frames/pair_limit.hpp"
#include "bench/frames/patrol.hpp"
#include "bench/frames/placing.hpp"
#include "bench/games/recorded_play.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/level/scene_file.hpp"
#include "bench/level/surfaces.hpp"
#include "bench/trace/trace.hpp"
#include "bench/trace/trace_fit.hpp"

namespace sensebench {

Scene load_scene(const Scenario& scenario, std::uint32_t crowd, bool with_hearing, Monitor& monitor,
                 const SceneGeometry* geometry) {
  const auto load_world = [&](std::uint32_t agents, bool with_navmesh) {
    if (geometry == nullptr) return build_world(scenario, agents, with_navmesh, monitor);
    return std::make_unique<World>(geometry->level, rule_for(geometry->level, scenario, monitor), geometry->navmesh);
  };

  const bool sound_walks = with_hearing && scenario.hears_round_corners();
  Scene scene{.crowd = crowd};
  if (scenario.trace) {
    TraceSurvey survey = survey_trace(scenario, monitor);
    scene.world = load_world(survey.observers, scenario.level.navmesh_given() || (sound_walks && survey.any_sound));
    check_trace_fits(*scene.world, scenario, survey.stands, monitor);
    auto trace = std::make_unique<Trace>(*scene.world, scenario, std::move(survey));
    scene.trace = trace.get();
    scene.frames = std::move(trace);
    return scene;
  }

  const bool walks = scenario.play || has_crowd(scenario, crowd);
  scene.world = load_world(crowd, sound_walks || walks || leaves_out_heights(scenario));
  scene.placed = std::make_unique<Scenario>(placed_in(*scene.world, scenario, monitor));
  const Scenario& placed = *scene.placed;
  if (walks) monitor.inform(crowd_ground_note(*scene.world, placed));
  monitor.progress("planning the rounds", 0);
  scene.frames =
      scenario.play ? record_play(*scene.world, placed, crowd, monitor) : make_patrol(*scene.world, placed, crowd);
  require_pairs_fit(*scene.world, scene.frames->at(0));
  return scene;
}

}  // namespace sensebench
