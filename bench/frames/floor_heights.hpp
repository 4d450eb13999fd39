#pragma once

#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

// Points that a scenario gives as [x, z].

namespace sensebench {

bool leaves_out_heights(const Placement& place);
/// If so, its world needs a navmesh.
bool leaves_out_heights(const Scenario& scenario);

/// Puts each such point on the one floor that is there. A floor is any navmesh but a backdrop (see backdrops.hpp), and
/// for a route, one that is joined to floors at all its other points, if there is such a one.
/// A point with several floors or none is left as it is. Returns a message for each of those.
std::vector<std::string> fill_in_heights(Scenario& scenario, const World& world);

}  // namespace sensebench
