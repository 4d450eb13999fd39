#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/geometry/level.hpp"

namespace sensebench {

/// What the level's groups do to one sense. Each wall on a line leaves a share of the range, and the shares multiply.
///
/// A wall has two faces or more, so hits are merged into walls. Take the hits of one pool of groups in order from the
/// observer: a hit less than kThicknessM after the first hit of a wall belongs to that wall.
struct Walls {
  static constexpr float kThicknessM = 0.5F;
  static constexpr std::uint32_t kAll = std::numeric_limits<std::uint32_t>::max();

  float ordinary_share = 0;  ///< Of a group with no material of its own.
  /// By group: 0 stops the sense, and 1 is no wall. If it is empty, World fills it in from the groups' flags.
  std::vector<float> shares;
  std::vector<std::uint32_t> pools;  ///< By group. The groups of a pool have one share.
  bool counts_groups = false;        ///< Each group that is hit is one wall, in place of merging by distance.
  std::uint32_t most = kAll;         ///< Only this many walls count: those with the lowest shares.

  template <typename Test>
  GroupMask groups_where(const Test& test) const {
    GroupMask mask;
    for (const float share : shares) mask.push_back(test(share));
    return mask;
  }
  GroupMask opaque() const {
    return groups_where([](float share) { return share == 0; });
  }
  GroupMask translucent() const {
    return groups_where([](float share) { return share > 0 && share < 1; });
  }
};

}  // namespace sensebench
