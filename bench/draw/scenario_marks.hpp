#pragma once

#include <functional>
#include <span>

#include "bench/draw/canvas.hpp"
#include "bench/frames/route_check.hpp"
#include "bench/scenario/scenario.hpp"

// What a scenario places, drawn on a plan. Its heights must have been filled in.

namespace sensebench {

/// Whether something at a point belongs on the plan.
using IsOnPlan = std::function<bool(Vec3)>;

/// Round the routes of the agents that are drawn.
Box3 bounds_of_routes(const Scenario& scenario);

/// The areas, which go under the walls: each placed observer's zones as it sets out, and the reach of the lamps.
void draw_zones_and_light(const Scenario& scenario, const IsOnPlan& is_on_plan, Canvas& canvas);
/// The placed agents with their routes, and the lamps, blockers, sounds and goals.
void draw_placed(const Scenario& scenario, const IsOnPlan& is_on_plan, Canvas& canvas);
void draw_route_faults(std::span<const RouteFault> faults, const IsOnPlan& is_on_plan, Canvas& canvas);

}  // namespace sensebench
