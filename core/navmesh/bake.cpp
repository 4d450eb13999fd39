#include "core/navmesh/bake.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "core/navmesh/bands.hpp"
#include "core/navmesh/doors.hpp"
#include "core/navmesh/floors.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/stitch.hpp"
#include "core/navmesh/tile.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kMostBakeTiles = 250'000;
constexpr double kMostTilesAcross = 1e6;
constexpr std::size_t kMostVoxelTiles = 3000;  // A town of 2 km by 2 km, and a minute or two of work.
constexpr std::size_t kMostTileEntries = 50'000'000;
constexpr double kMostLayersOfTile = 400;  // Recast numbers a tile's voxel spans in 24 bits.
constexpr double kMostLayers = 40'000;     // Over all tiles; about as much work again as those tiles.
constexpr float kFarPlaneM = 10;

void check_bake_settings(const BakeSettings& s) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw Error(std::string("the navmesh's ") + rule);
  };
  require(s.cell_m > 0 && std::isfinite(s.cell_m), "cell size must be above 0");
  require(s.cell_height_m > 0 && std::isfinite(s.cell_height_m), "cell height must be above 0");
  require(s.agent_radius_m >= 0 && s.agent_radius_m <= 100 * s.cell_m, "agent radius must be 0 to 100 cells");
  require(s.agent_height_m >= 3 * s.cell_height_m && s.agent_height_m <= 250 * s.cell_height_m,
          "agent height must be 3 to 250 cell heights");
  require(s.max_climb_m >= 0 && s.max_climb_m < s.agent_height_m,
          "climb must be 0 or more, and below the agent height");
  require(s.max_slope_deg >= 0 && s.max_slope_deg <= 89, "slope must be 0 to 89 degrees");
}

std::string whole_metres(double length) { return std::to_string(std::llround(std::clamp(length, -1e15, 1e15))); }

[[noreturn]] void refuse_to_bake(const Box3& floors) {
  throw Error("the level's floors cover " + whole_metres(widen(floors.size().x)) + " m by " +
              whole_metres(widen(floors.size().z)) +
              " m, too much to bake a navmesh for; if its unit is not the metre try --scale, or else set a clip box");
}

[[noreturn]] void refuse_band(const BakeTile& band) {
  const Vec3d middle = band.point(BakeTile::kCells / 2.0, 0, BakeTile::kCells / 2.0);
  throw Error("Recast cannot bake the floors near x = " + whole_metres(middle.x) + ", z = " + whole_metres(middle.z) +
              ", from y = " + whole_metres(widen(band.floor_bounds.min.y)) + " to " +
              whole_metres(widen(band.floor_bounds.max.y)) +
              (band.fits_in_height() ? ": over 63 joined storeys, or too intricate a plan; raise bake.cell"
                                     : ": they rise through over 8,191 voxels with no break; raise bake.cell_height") +
              ", set a clip box, or give a --navmesh");
}

/// The tiles that have a floor, row by row, each with the triangles near it. The void between them costs nothing.
std::vector<BakeTile> tiles_over(std::span<const BakeTriangle> triangles, const Box3& floors,
                                 const BakeSettings& settings) {
  // The odd shift keeps walls and floors at round coordinates off the voxels' faces, where rounding picks the side.
  const double cell = widen(settings.cell_m);
  const Vec3d origin = widen(floors.min) - Vec3d{cell, widen(settings.cell_height_m), cell} * 0.47;
  const double side = cell * BakeTile::kCells;
  const double border = cell * BakeTile::border_cells(settings);
  const Vec3d extent = (widen(floors.max) - origin) / side;
  if (std::max(extent.x, extent.z) > kMostTilesAcross) refuse_to_bake(floors);
  const auto tiles_along = [&](const BakeTriangle& triangle, int axis) {
    const Box3 box = bounds_of(triangle.corners);
    const auto clamped = [&](double at) {
      return static_cast<int>(std::clamp(at / side, 0.0, std::floor(extent[axis]) + 1));
    };
    return std::pair(clamped(widen(box.min[axis]) - origin[axis] - border),
                     clamped(widen(box.max[axis]) - origin[axis] + border + side));
  };

  std::map<std::pair<int, int>, BakeTile> grid;
  std::size_t entries = 0;
  const auto count_entry = [&] {
    if (++entries > kMostTileEntries || grid.size() > kMostBakeTiles) refuse_to_bake(floors);
  };
  for (std::uint32_t index = 0; index < triangles.size(); ++index) {
    if (!triangles[index].is_floor) continue;
    const auto [first_column, end_column] = tiles_along(triangles[index], 0);
    for (auto [row, end_row] = tiles_along(triangles[index], 2); row < end_row; ++row) {
      for (int column = first_column; column < end_column; ++column) {
        count_entry();
        BakeTile& tile = grid[{row, column}];
        tile.floors.push_back(index);
        for (const Vec3 corner : triangles[index].corners) tile.floor_bounds.add(corner);
      }
    }
  }
  entries = 0;
  for (std::uint32_t index = 0; index < triangles.size(); ++index) {
    const auto [first_column, end_column] = tiles_along(triangles[index], 0);
    for (auto [row, end_row] = tiles_along(triangles[index], 2); row < end_row; ++row) {
      for (auto at = grid.lower_bound({row, first_column}); at != grid.end() && at->first < std::pair(row, end_column);
           ++at) {
        count_entry();
        at->second.nearby.push_back(index);
      }
    }
  }

  std::vector<BakeTile> tiles;
  for (auto& [place, tile] : grid) {
    tile.settings = settings;
    tile.grid_origin = origin;
    std::tie(tile.row, tile.column) = place;
    tile.triangles = triangles;
    // Apart, a vast plane and the ground far over it may both be plain, and need no voxels.
    if (tile.fits_in_height() && grid.size() <= kMostVoxelTiles) {
      tiles.push_back(std::move(tile));
    } else {
      std::ranges::move(split_into_bands(tile, kFarPlaneM + 2 * settings.agent_height_m), std::back_inserter(tiles));
    }
  }
  return tiles;
}

/// How many times over the triangles of a tile cover it in plan, at most. Voxels take time and memory by that.
double layers_of(const BakeTile& tile) {
  const Vec3d low = tile.point(0, 0, 0);
  const Vec3d high = tile.point(BakeTile::kCells, 0, BakeTile::kCells);
  double area = 0;
  for (const std::uint32_t index : tile.nearby) {
    const auto& [a, b, c] = tile.triangles[index].corners;
    const Box3 box = bounds_of(tile.triangles[index].corners);
    const auto overlap = [&](int axis) {
      return std::max(0.0, std::min(widen(box.max[axis]), high[axis]) - std::max(widen(box.min[axis]), low[axis]));
    };
    area += std::min(std::abs(plan_side(widen(a), widen(b), widen(c))) / 2, overlap(0) * overlap(2));
  }
  return area / ((high.x - low.x) * (high.z - low.z));
}

NavMesh gather_tiles(std::span<const NavMesh> tiles) {
  NavMesh all;
  for (const NavMesh& tile : tiles) {
    const auto first_vertex = static_cast<std::uint32_t>(all.vertices.size());
    all.vertices.insert(all.vertices.end(), tile.vertices.begin(), tile.vertices.end());
    for (PolygonId polygon = 0; polygon < tile.polygons.size(); ++polygon) {
      for (const NavEdge& edge : tile.edges_of(polygon)) all.edges.push_back({first_vertex + edge.vertex});
      for (const std::array<Vec3, 3>& triangle : tile.surface_of(polygon)) all.surface.push_back(triangle);
      all.close_polygon();
    }
  }
  return all;
}

/// A tile that is too much for Recast is baked storey by storey.
NavMesh bake_within_limits(const BakeTile& tile) {
  if (std::optional<NavMesh> whole = bake_tile(tile)) return std::move(*whole);
  std::vector<NavMesh> storeys;
  for (const BakeTile& band : split_into_bands(tile, tile.settings.max_climb_m + 2 * tile.settings.cell_height_m)) {
    std::optional<NavMesh> storey = bake_tile(band);
    if (!storey) refuse_band(band);
    storeys.push_back(std::move(*storey));
  }
  return gather_tiles(storeys);
}

}  // namespace

NavMesh bake_navmesh(const Level& level, const BakeSettings& settings, const Workers& workers) {
  check_bake_settings(settings);
  const std::vector<BakeTriangle> triangles = find_floors(level, settings);
  Box3 floors;
  for (const BakeTriangle& triangle : triangles) {
    if (!triangle.is_floor) continue;
    for (const Vec3 corner : triangle.corners) floors.add(corner);
  }
  if (floors.empty()) return {};

  const std::vector<BakeTile> grid = tiles_over(triangles, floors, settings);
  std::vector<NavMesh> tiles(grid.size());
  std::vector<std::size_t> need_voxels;
  double all_layers = 0;
  for (std::size_t tile = 0; tile < grid.size(); ++tile) {
    if (std::optional<NavMesh> plain = bake_plain_tile(grid[tile])) {
      tiles[tile] = std::move(*plain);
    } else {
      need_voxels.push_back(tile);
      const double layers = layers_of(grid[tile]);
      if (layers > kMostLayersOfTile)
        throw Error("hundreds of surfaces lie over one another, too many to bake; exclude some, or set a clip box");
      all_layers += layers;
      if (need_voxels.size() > kMostVoxelTiles || all_layers > kMostLayers) refuse_to_bake(floors);
    }
  }
  workers.parallel_for(need_voxels.size(), [&](std::size_t job, std::size_t /*thread*/) {
    tiles[need_voxels[job]] = bake_within_limits(grid[need_voxels[job]]);
  });

  // Erosion parts the two sides of a drop, so edges that meet are either one floor or a storey apart.
  NavMesh loose = gather_tiles(tiles);
  const float max_step =
      settings.agent_radius_m > 0 ? (settings.max_climb_m + settings.agent_height_m) / 2 : settings.max_climb_m;
  const std::vector<float> max_step_m(loose.polygons.size(), max_step);
  NavMesh mesh = stitch_polygons(std::move(loose), max_step_m);
  cut_doors(mesh, level);
  return mesh;
}

}  // namespace sensebench
