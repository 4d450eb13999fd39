#pragma once

#include <cstdint>
#include <memory>

#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "bench/world/frame_source.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// A world, and the frames that play in it.
struct Arena {
  std::unique_ptr<World> world;
  std::unique_ptr<FrameSource> frames;
};

struct SceneGeometry;

/// The scenario with a crowd of `crowd` observers, or with its trace. It keeps a reference to the scenario.
/// A `geometry` takes the place of the scenario's own level and navmesh.
Arena make_arena(const Scenario& scenario, std::uint32_t crowd, bool with_hearing, Monitor& monitor,
                 const SceneGeometry* geometry = nullptr);

struct TraceSurvey;
/// What make_arena() gives for a scenario with a trace, for a caller that has surveyed it. Its frames are a Trace.
Arena make_trace_arena(const Scenario& scenario, TraceSurvey survey, bool with_hearing, Monitor& monitor,
                       const SceneGeometry* geometry = nullptr);

}  // namespace sensebench
