#pragma once

#include <cstdint>
#include <memory>

#include "bench/frames/frame_source.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "core/model/world.hpp"

namespace sensebench {

class Trace;

/// A world, and the frames that play in it.
struct Scene {
  std::unique_ptr<World> world;
  std::unique_ptr<Scenario> placed;  ///< What the frames play, unless a trace does: see placed_in().
  std::unique_ptr<FrameSource> frames;
  std::uint32_t crowd = 0;  ///< As the scenario gives it.
  Trace* trace = nullptr;   ///< The frames, if they come from a trace.
};

struct SceneGeometry;

/// The scenario with a crowd of `crowd` observers, or with its trace. It keeps a reference to the scenario.
/// A `geometry` takes the place of the scenario's own level and navmesh.
Scene load_scene(const Scenario& scenario, std::uint32_t crowd, bool with_hearing, Monitor& monitor,
                 const SceneGeometry* geometry = nullptr);

}  // namespace sensebench
