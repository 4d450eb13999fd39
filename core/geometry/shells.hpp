#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/level.hpp"

namespace sensebench {

/// The connected components of a triangle soup, with coincident vertices welded.
struct Shells {
  /// For each triangle, its shell: the triangles that it reaches over edges at which the winding agrees.
  std::vector<std::uint32_t> of_triangle;
  /// For each shell, whether it is watertight.
  std::vector<bool> closed;
  /// Pairs of triangles that have an edge to themselves, but are wound against each other.
  std::vector<std::array<std::uint32_t, 2>> clashes;
};

/// `triangles` are some of the level's.
Shells find_shells(const Level& level, std::span<const Triangle> triangles);

}  // namespace sensebench
