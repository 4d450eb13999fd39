#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/vec3.hpp"
#include "core/space/navmesh.hpp"
#include "core/space/navmesh_bake.hpp"

namespace sensebench {

struct BakeTriangle {
  std::array<Vec3, 3> corners;
  bool is_floor = false;  ///< It faces up and is not too steep.
};

/// A square of the voxel grid that is baked by itself.
struct BakeTile {
  static constexpr int kCells = 256;
  /// The cells round a tile whose triangles it must know, so that it erodes as its neighbours do.
  static int border_cells(const BakeSettings& settings);

  BakeSettings settings;
  Vec3d grid_origin;
  int column = 0;
  int row = 0;
  std::span<const BakeTriangle> triangles;  ///< Of the whole level.
  std::span<const std::uint32_t> nearby;    ///< Those that may touch the tile or its border.

  /// From cells of this tile to the level. Neighbours get the very same point for a corner that they share.
  Vec3d point(double x, double height, double z) const;
};

/// The polygons of a tile, without portals, if they are plain without voxels: it has no floor, or is one level floor.
std::optional<NavMesh> bake_plain_tile(const BakeTile& tile);

/// The polygons of any tile, without portals.
NavMesh bake_tile(const BakeTile& tile);

}  // namespace sensebench
