#include "bench/measure/arena.hpp"

#include <utility>

#include "bench/measure/recorded_play.hpp"
#include "bench/world/ground_note.hpp"
#include "bench/world/pair_limit.hpp"
#include "bench/world/patrol.hpp"
#include "bench/world/scene_file.hpp"
#include "bench/world/stage.hpp"
#include "bench/world/surfaces.hpp"
#include "bench/world/trace.hpp"
#include "bench/world/trace_fit.hpp"

namespace sensebench {

namespace {

std::unique_ptr<World> world_on(const SceneGeometry& geometry, const Scenario& scenario, Monitor& monitor) {
  return std::make_unique<World>(geometry.level, rule_for(geometry.level, scenario.kinds, monitor), geometry.navmesh);
}

}  // namespace

Arena make_arena(const Scenario& scenario, std::uint32_t crowd, bool with_hearing, Monitor& monitor,
                 const SceneGeometry* geometry) {
  if (scenario.trace)
    return make_trace_arena(scenario, survey_trace(scenario, monitor), with_hearing, monitor, geometry);
  const bool walks = scenario.play || has_crowd(scenario, crowd);
  Arena arena{.world = geometry != nullptr ? world_on(*geometry, scenario, monitor)
                                           : build_world(scenario, crowd, with_hearing || walks, monitor)};
  if (walks) monitor.inform(crowd_ground_note(*arena.world, scenario));
  monitor.progress("planning the rounds", 0);
  arena.frames =
      scenario.play ? record_play(*arena.world, scenario, crowd, monitor) : make_patrol(*arena.world, scenario, crowd);
  arena.frames->rewind();
  require_pairs_fit(*arena.world, arena.frames->next());
  arena.frames->rewind();
  return arena;
}

Arena make_trace_arena(const Scenario& scenario, TraceSurvey survey, bool with_hearing, Monitor& monitor,
                       const SceneGeometry* geometry) {
  const bool with_navmesh = scenario.level.navmesh_given() || (with_hearing && survey.any_sound);
  Arena arena{.world = geometry != nullptr ? world_on(*geometry, scenario, monitor)
                                           : build_world(scenario, survey.observers, with_navmesh, monitor)};
  check_trace_fits(*arena.world, scenario, survey.stands, monitor);
  arena.frames = std::make_unique<Trace>(*arena.world, scenario, std::move(survey));
  return arena;
}

}  // namespace sensebench
