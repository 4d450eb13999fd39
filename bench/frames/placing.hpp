#pragma once

#include <span>
#include <string>

#include "bench/frames/route_check.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// The scenario as it is played in a world: with every height filled in, or else an Error, and with a warning for
/// each fault of a route. The world needs a navmesh if the scenario leaves_out_heights().
Scenario placed_in(const World& world, Scenario scenario, Monitor& monitor);

/// The first few, and the number of the rest.
void warn_of(std::span<const RouteFault> faults, Monitor& monitor);
/// The same, a line for each, for the messages of fill_in_heights().
std::string lines_of_missing_heights(std::span<const std::string> messages);

}  // namespace sensebench
