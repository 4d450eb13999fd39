#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "bench/reference/rays.hpp"

namespace sensebench::reference {

/// Something on the line between two agents, whether or not the rule heeds it.
struct Obstacle {
  enum class Type : std::uint8_t { kGroup, kBody, kSolidBlocker, kCloud };

  Type type = Type::kGroup;
  std::uint32_t id = 0;  ///< Into Level::groups, or that of the agent or the blocker.
  double fraction = 0;   ///< Where the line first meets it, from the observer's end.
  /// What it leaves of the range: 0 if it stops the sense, and 1 if the rule ignores it. For a cloud, it is what is
  /// left of the depth that can be seen through.
  double share = 0;
};

/// Each group that the corridor's segment crosses, once.
inline std::vector<Obstacle> groups_on_line(const Corridor& corridor, Vec3d from, Vec3d to, const Walls& walls) {
  std::vector<Obstacle> found;
  for (const auto& [fraction, group] : corridor.hits(from, to)) {
    if (std::ranges::count(found, group, &Obstacle::id) == 0)
      found.push_back({Obstacle::Type::kGroup, group, fraction, widen(walls.shares[group])});
  }
  return found;
}

}  // namespace sensebench::reference
