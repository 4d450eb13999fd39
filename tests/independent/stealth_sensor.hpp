#pragma once

#include <map>
#include <string>

#include "tests/independent/stealth_world.hpp"

namespace sensebench::test::stealth_game {

enum class Level { kNone, kSuspicious, kAlert };

/// By the name of the target or sound. Those at `kNone` are left out.
using Percepts = std::map<std::string, Level>;

enum class Bug {
  kNone,
  kIgnoresBodies,
  kTruckStaysAtItsStart,
  kIgnoresKeepBounds,
  kIgnoresVerticalAngle,
  kIgnoresMuffling,
};

/// The senses of stealth-game.toml, for one frame.
class Senses {
 public:
  Senses(const Colliders& colliders, World world, Bug bug);

  Percepts look(const Actor& observer, const Percepts& last_look) const;
  Percepts listen(const Actor& listener) const;
  /// How long this target takes to fill the observer's detection meter.
  float seconds_to_fill(const Actor& observer, const Actor& target) const;

 private:
  std::vector<Surface> walls_between(Vec from, Vec to) const;
  float light_factor(const Actor& target) const;
  bool hidden(const Actor& observer, const Actor& target, Vec point) const;
  Level see_point(const Actor& observer, const Actor& target, Vec point, float light, bool seen_before) const;
  Level hear(const Actor& listener, Vec feet, Vec mouth, float range_m) const;

  const Colliders& colliders_;
  World world_;
  Bug bug_;
};

}  // namespace sensebench::test::stealth_game
