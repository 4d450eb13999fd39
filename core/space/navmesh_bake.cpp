#include "core/space/navmesh_bake.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "core/space/navmesh_doors.hpp"
#include "core/space/navmesh_stitch.hpp"
#include "core/space/navmesh_tile.hpp"
#include "core/space/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr double kMostBakeTiles = 250'000;
constexpr std::size_t kMostVoxelTiles = 3000;  // A town of 2 km by 2 km, and a minute or two of work.
constexpr std::size_t kMostTileEntries = 50'000'000;
constexpr double kMostLayersOfTile = 400;  // Recast numbers a tile's voxel spans in 24 bits.
constexpr double kMostLayers = 40'000;     // Over all tiles; about as much work again as those tiles.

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

std::vector<BakeTriangle> triangles_to_bake(const Level& level, const BakeSettings& settings) {
  // Rounded to float, so that the last bit of a maths library decides nothing.
  const double least_rise = widen(narrow(std::cos(widen(settings.max_slope_deg) * std::numbers::pi / 180))) - 1e-6;
  std::vector<BakeTriangle> triangles;
  std::vector<double> areas;  // In plan: above 0 facing up, and 0 if too steep.
  double up = 0;
  double down = 0;
  for (const Triangle& triangle : level.triangles) {
    const Group& group = level.groups[triangle.group];
    if (!group.blocks_walkers || group.door != kNoDoor) continue;
    const std::array<Vec3, 3> c = level.corners(triangle);
    const Vec3d normal = cross(widen(c[1]) - widen(c[0]), widen(c[2]) - widen(c[0]));
    triangles.push_back({c});
    areas.push_back(std::abs(normal.y) >= least_rise * length(normal) ? normal.y : 0);
    (areas.back() > 0 ? up : down) += std::abs(areas.back());
  }
  const bool inside_out = down > 4 * up;
  for (std::size_t i = 0; i < triangles.size(); ++i) triangles[i].is_floor = inside_out ? areas[i] < 0 : areas[i] > 0;
  return triangles;
}

[[noreturn]] void refuse_to_bake(const Box3& floors) {
  const auto metres = [](float size) { return std::to_string(std::llround(std::min(size, 1e15F))) + " m"; };
  throw Error("the level's floors cover " + metres(floors.size().x) + " by " + metres(floors.size().z) +
              ", too much to bake a navmesh for; if its unit is not the metre try --scale, or else set a clip box");
}

/// The tiles over a level's floors, each with the triangles near it.
class TileGrid {
 public:
  TileGrid(std::span<const BakeTriangle> triangles, const Box3& floors, const BakeSettings& settings) {
    // The odd shift keeps walls and floors at round coordinates off the voxels' faces, where rounding picks the side.
    const double cell = widen(settings.cell_m);
    const Vec3d origin = widen(floors.min) - Vec3d{cell, widen(settings.cell_height_m), cell} * 0.47;
    const double side = cell * BakeTile::kCells;
    const double border = cell * BakeTile::border_cells(settings);
    const Vec3d extent = (widen(floors.max) - origin) / side;
    if ((extent.x + 1) * (extent.z + 1) > kMostBakeTiles) refuse_to_bake(floors);
    columns_ = static_cast<std::size_t>(extent.x) + 1;
    const std::size_t rows = static_cast<std::size_t>(extent.z) + 1;
    shared_ = {.settings = settings, .grid_origin = origin, .triangles = triangles};
    nearby_.resize(columns_ * rows);

    const auto tiles_between = [&](double low, double high, std::size_t count) {
      const auto clamped = [&](double at) {
        return static_cast<std::size_t>(std::clamp(at / side, 0.0, static_cast<double>(count)));
      };
      return std::pair(clamped(low - border), clamped(high + border + side));
    };
    std::size_t entries = 0;
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
      const Box3 box = bounds_of(triangles[index].corners);
      const Vec3d low = widen(box.min) - origin;
      const Vec3d high = widen(box.max) - origin;
      const auto [first_column, end_column] = tiles_between(low.x, high.x, columns_);
      const auto [first_row, end_row] = tiles_between(low.z, high.z, rows);
      entries += (end_column - first_column) * (end_row - first_row);
      if (entries > kMostTileEntries) refuse_to_bake(floors);
      for (std::size_t row = first_row; row < end_row; ++row) {
        for (std::size_t column = first_column; column < end_column; ++column) {
          nearby_[row * columns_ + column].push_back(index);
        }
      }
    }
  }

  std::size_t size() const { return nearby_.size(); }
  BakeTile operator[](std::size_t index) const {
    BakeTile tile = shared_;
    tile.column = static_cast<int>(index % columns_);
    tile.row = static_cast<int>(index / columns_);
    tile.nearby = nearby_[index];
    return tile;
  }

 private:
  BakeTile shared_;
  std::size_t columns_ = 0;
  std::vector<std::vector<std::uint32_t>> nearby_;
};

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

}  // namespace

NavMesh bake_navmesh(const Level& level, const BakeSettings& settings, const Workers& workers) {
  check_bake_settings(settings);
  const std::vector<BakeTriangle> triangles = triangles_to_bake(level, settings);
  Box3 floors;
  for (const BakeTriangle& triangle : triangles) {
    if (!triangle.is_floor) continue;
    for (const Vec3 corner : triangle.corners) floors.add(corner);
  }
  if (floors.empty()) return {};

  const TileGrid grid(triangles, floors, settings);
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
    tiles[need_voxels[job]] = bake_tile(grid[need_voxels[job]]);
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
