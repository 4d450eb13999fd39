#pragma once

#include <cstdint>
#include <memory>

#include "bench/frames/frame_source.hpp"
#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// Whether the scenario has a crowd, which walks on the navmesh, at this crowd size.
inline bool has_crowd(const Scenario& scenario, std::uint32_t agents) {
  return agents > 0 || scenario.crowd.targets.value_or(0) > 0;
}

/// The frames of a scenario whose agents take no notice of what they sense: its placed agents, a crowd with `agents`
/// observers, its doors and its light. It keeps a reference to the world and the scenario.
std::unique_ptr<FrameSource> make_patrol(const World& world, const Scenario& scenario, std::uint32_t agents);

}  // namespace sensebench
