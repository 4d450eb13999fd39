#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

// Signs that a level was not read as its maker meant it. They are guesses from its proportions, so none changes
// what is read.

namespace sensebench {

/// Suggested values for the keys scale, up and clip, where the level looks wrong without them.
struct LevelCheck {
  std::optional<double> scale;
  std::optional<char> up;
  std::optional<Box3> clip;
  std::vector<std::string> warnings;  ///< One for scale and up together, then one for clip.
  /// The error for a command that judges: the warning about the unit or the up axis, unless that key was given.
  std::optional<std::string> refusal;
  /// No scale was given, and at this one a bake would take minutes to give nonsense.
  bool too_large_to_bake = false;
};

/// Finds nothing in a generated level.
LevelCheck check_level_shape(const Level& level, const LevelSpec& spec);

/// A box round the walls of a level that is mostly bare ground, such as a town on a plane that reaches the horizon.
std::optional<Box3> built_up_part(const Level& level);

/// A warning if a baked navmesh covers little of the level's floors.
std::optional<std::string> bake_coverage_warning(const World& world, const LevelSpec& spec);

/// Why a bake of the level may have come out empty, and what to try.
std::string no_floor_message(const LevelSpec& spec, const Level& level);

}  // namespace sensebench
