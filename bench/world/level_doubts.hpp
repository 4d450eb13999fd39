#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/input/scenario.hpp"
#include "core/model/world.hpp"

// Signs that a level was not read as its maker meant it. They are guesses from its proportions, so none changes
// what is read.

namespace sensebench {

/// Keys that the level would look more like a level with.
struct LevelDoubts {
  std::optional<double> scale;
  std::optional<char> up;
  std::optional<Box3> clip;
  std::vector<std::string> warnings;  ///< One for each of those, in that order.
  /// No scale was given, and at this one a bake would take minutes to give nonsense.
  bool too_large_to_bake = false;
};

/// There are none for a generated level.
LevelDoubts doubt_level(const Level& level, const LevelSpec& spec);

/// A box round the walls of a level that is mostly bare ground, such as a town on a plane that reaches the horizon.
std::optional<Box3> built_up_part(const Level& level);

/// A warning if much of the level's floor faces down.
std::optional<std::string> doubt_facing(const Level& level);

/// A warning if a given navmesh lies off the level's floors, or a baked one covers little of them.
std::optional<std::string> doubt_navmesh(const World& world, const LevelSpec& spec);

/// Why a bake of the level may have come out empty, and what to try.
std::string no_floor_message(const LevelSpec& spec, const Level& level);

}  // namespace sensebench
