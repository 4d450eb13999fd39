#include "bench/jobs/scene.hpp"

#include <utility>

#include "bench/frames/ground_note.hpp"
#include "bench/frames/pair_limit.hpp"
#include "bench/frames/patrol.hpp"
#include "bench/games/recorded_play.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/level/scene_file.hpp"
#include "bench/level/surfaces.hpp"
#include "bench/trace/trace.hpp"
#include "bench/trace/trace_fit.hpp"

namespace sensebench {

namespace {

std::unique_ptr<World> world_on(const SceneGeometry& geometry, const Scenario& scenario, Monitor& monitor) {
  return std::make_unique<World>(geometry.level, rule_for(geometry.level, scenario.kinds, monitor), geometry.navmesh);
}

}  // namespace

Scene load_scene(const Scenario& scenario, std::uint32_t crowd, bool with_hearing, Monitor& monitor,
                 const SceneGeometry* geometry) {
  if (scenario.trace)
    return load_trace_scene(scenario, survey_trace(scenario, monitor), with_hearing, monitor, geometry);
  const bool walks = scenario.play || has_crowd(scenario, crowd);
  Scene scene{.world = geometry != nullptr ? world_on(*geometry, scenario, monitor)
                                           : build_world(scenario, crowd, with_hearing || walks, monitor)};
  if (walks) monitor.inform(crowd_ground_note(*scene.world, scenario));
  monitor.progress("planning the rounds", 0);
  scene.frames =
      scenario.play ? record_play(*scene.world, scenario, crowd, monitor) : make_patrol(*scene.world, scenario, crowd);
  scene.frames->rewind();
  require_pairs_fit(*scene.world, scene.frames->next());
  scene.frames->rewind();
  return scene;
}

Scene load_trace_scene(const Scenario& scenario, TraceSurvey survey, bool with_hearing, Monitor& monitor,
                       const SceneGeometry* geometry) {
  const bool with_navmesh = scenario.level.navmesh_given() || (with_hearing && survey.any_sound);
  Scene scene{.world = geometry != nullptr ? world_on(*geometry, scenario, monitor)
                                           : build_world(scenario, survey.observers, with_navmesh, monitor)};
  check_trace_fits(*scene.world, scenario, survey.stands, monitor);
  scene.frames = std::make_unique<Trace>(*scene.world, scenario, std::move(survey));
  return scene;
}

}  // namespace sensebench
