#pragma once

#include <compare>
#include <cstdint>
#include <map>

#include "bench/level/storeys.hpp"

namespace sensebench::play {

/// A square of one storey's plan.
struct Square {
  std::uint32_t storey = 0;  ///< From 0, at the bottom.
  std::int32_t column = 0;   ///< Along X, from the origin.
  std::int32_t row = 0;

  friend auto operator<=>(const Square&, const Square&) = default;
};

/// Some ground, sorted into storeys and cut into squares.
struct FloorGrid {
  explicit FloorGrid(const GroundSurface& surface);

  Square square_of(Vec3 feet) const;

  Box3 bounds;
  float side_m = 1;
  Storeys storeys;
  /// The squares whose middle is on the ground, and that point.
  std::map<Square, Vec3> ground;
};

}  // namespace sensebench::play
