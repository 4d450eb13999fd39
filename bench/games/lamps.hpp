#pragma once

#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

namespace sensebench::play {

/// The lamps that `play.lamp_area` scatters over the crowd's ground, by the scenario's seed; none without that key.
std::vector<PointLight> scattered_lamps(const World& world, const Scenario& scenario);

}  // namespace sensebench::play
