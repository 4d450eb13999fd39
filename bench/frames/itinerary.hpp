#pragma once

#include "bench/scenario/scenario.hpp"

namespace sensebench {

struct Pose {
  Vec3d at;
  Vec3 heading;  ///< Level and of length 1, or zero when it goes nowhere in plan.
};

/// Where on its route it is at a time. It starts by waiting at the first point.
Pose along_route(const Itinerary& itinerary, double time_s);

/// A placed agent's height at a time, by its stances.
float height_at(const Placement& place, double time_s);

}  // namespace sensebench
