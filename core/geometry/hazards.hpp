#pragma once

#include "core/geometry/level.hpp"

namespace sensebench {

/// Whether a group's name or material calls it a liquid, a kill plane or the sky, on which nobody would stand.
/// `M_Water_Deep` and `KillZ` do. `WaterTower` and `Bridge_Over_River` do not: they name something else.
bool is_hazard(const Group& group);

/// The hazards that nobody would stand under either. A bake parts these from their shore.
bool is_liquid(const Group& group);

/// Whether a group's name or material calls it ground, a floor, a road or the like.
bool is_named_ground(const Group& group);

}  // namespace sensebench
