#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/navmesh/bake.hpp"
#include "core/navmesh/floors.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// A square of the voxel grid that is baked by itself, or a band of its heights.
struct BakeTile {
  static constexpr int kCells = 256;
  /// The cells round a tile whose triangles it must know, so that it erodes as its neighbours do.
  static int border_cells(const BakeSettings& settings);

  BakeSettings settings;
  Vec3d grid_origin;
  int column = 0;
  int row = 0;
  std::span<const BakeTriangle> triangles;  ///< Of the whole level.
  std::vector<std::uint32_t> nearby;        ///< Those that may touch the tile or its border, in order.
  std::vector<std::uint32_t> floors;        ///< Those of them to stand on, in order.
  Box3 floor_bounds;

  /// Whether the 13 bits of a voxel span can hold its heights.
  bool fits_in_height() const;
  /// The height that its voxels must cover.
  float height_m() const { return floor_bounds.size().y + 2 * settings.agent_height_m; }
  /// From cells of this tile to the level. Neighbours get the very same point for a corner that they share.
  Vec3d point(double x, double height, double z) const;
  /// Its outline, anticlockwise, with a margin in cells.
  std::array<Vec3d, 4> square(int margin, double height) const;
};

/// The polygons of a tile, without portals, if they are plain without voxels: it has no floor, or is one level floor.
std::optional<NavMesh> bake_plain_tile(const BakeTile& tile);

/// The polygons of any tile, without portals. None if the tile is past a limit of Recast's, or Recast reports damage.
std::optional<NavMesh> bake_tile(const BakeTile& tile);

}  // namespace sensebench
