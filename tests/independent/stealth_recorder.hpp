#pragma once

#include <string>

#include "tests/independent/stealth_sensor.hpp"

namespace sensebench::test::stealth_game {

struct Settings {
  float seconds = 12;
  float look_interval_s = 0.1F;  ///< 0 looks in every frame.
  Bug bug = Bug::kNone;
  unsigned seed = 1;  ///< Of the frame times.
};

/// Plays the game at about 30 uneven frames a second, and gives the text of its trace.
std::string record(const Colliders& colliders, const Settings& settings);

}  // namespace sensebench::test::stealth_game
