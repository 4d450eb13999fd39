#pragma once

#include <optional>
#include <string>

#include "core/geometry/level.hpp"

namespace sensebench {

/// How a level would have to be scaled and turned to look built for people.
struct LevelGuess {
  std::optional<double> units_per_metre;  ///< The likeliest of the usual ones, if 1 does not fit.
  std::string size_evidence;              ///< What shows that, as in "is 992 m across, with walls 42 m high".
  bool on_its_side = false;               ///< Its Z looks like the up axis. The size is then that of the level upright.
};

/// A level with nothing of human scale in it, such as terrain or a lone wall, is taken as it is.
LevelGuess guess_level(const Level& level);

}  // namespace sensebench
