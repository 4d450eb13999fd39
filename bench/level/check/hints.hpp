#pragma once

#include <string>
#include <vector>

#include "core/geometry/level.hpp"

namespace sensebench {

/// Patterns for the scenario keys that a level's file seems to call for. They are guesses, so they are only suggested.
struct LevelHints {
  std::vector<std::string> exclude;      ///< Named like a sky box, a trigger or a kill plane.
  std::vector<std::string> drawn_twice;  ///< Drawn meshes that lie on colliders of other names; also for `exclude`.
  std::vector<std::string> glass;
  std::vector<std::string> water;     ///< Also for `glass`: were it excluded, the crowd would walk on the bed below.
  std::vector<std::string> curtains;  ///< Named like foliage.
  std::vector<std::string> doors;
};

/// For the groups that came from a file and have no role yet.
LevelHints find_hints(const Level& level);

}  // namespace sensebench
