#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/navmesh/navmesh.hpp"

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
  FloorGrid(const NavMesh& mesh, std::span<const PolygonId> polygons);

  Square square_of(Vec3 feet) const;
  /// The bounds of the ground, between the heights that belong to a storey.
  Box3 bounds_of(std::uint32_t storey) const;

  Box3 bounds;
  float side_m = 1;
  /// The commonest heights, rising, and at least 2 m apart. Ground that nowhere lies over itself is one storey.
  std::vector<float> floors_m;
  /// The squares whose middle is on the ground, and that point.
  std::map<Square, Vec3> ground;
};

}  // namespace sensebench::play
