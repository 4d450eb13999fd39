#pragma once

#include "core/space/level.hpp"

namespace sensebench {

/// Whether a group's name or material calls it a liquid, a kill plane or the sky, on which nobody would stand.
/// `M_Water_Deep` and `KillZ` do. `WaterTower` and `LavaRock` do not: the word only describes something else.
bool is_hazard(const Group& group);

/// The hazards that nobody would stand under either.
bool is_liquid(const Group& group);

}  // namespace sensebench
