#pragma once

#include <span>

#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"

// Applies a scenario's patterns to a level's groups. A pattern that matches no group gets a warning.

namespace sensebench {

/// Marks the glass, the curtains and the doors.
void mark_surfaces(Level& level, const LevelSpec& spec, Monitor& monitor);

/// The kinds, with their blockers.
Rule rule_for(const Level& level, std::span<const KindSpec> kinds, Monitor& monitor);

}  // namespace sensebench
