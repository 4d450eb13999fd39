#pragma once

#include <span>

#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"

// Applies a scenario's patterns to a level's groups. A pattern that matches no group gets a warning.

namespace sensebench {

/// Marks what each group stops, by its material, and the doors.
void mark_surfaces(Level& level, const LevelSpec& spec, Monitor& monitor);

/// The kinds, with their walls. The level's surfaces must be marked.
Rule rule_for(const Level& level, const Scenario& scenario, Monitor& monitor);

}  // namespace sensebench
