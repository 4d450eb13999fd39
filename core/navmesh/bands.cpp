#include "core/navmesh/bands.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {

std::vector<BakeTile> split_into_bands(const BakeTile& tile, float least_gap_m) {
  struct Floor {
    Box3 box;  ///< Of its part in the tile: a hillside may span far more height than that.
    std::uint32_t triangle;
  };
  const std::array<Vec3d, 4> square = tile.square(BakeTile::border_cells(tile.settings), 0);
  std::vector<Floor> floors;
  for (const std::uint32_t triangle : tile.floors) {
    Box3 box;
    for (const Vec3d corner : clip_in_plan(tile.triangles[triangle].corners, square)) box.add(narrow(corner));
    if (!box.empty()) floors.push_back({box, triangle});
  }
  std::ranges::sort(floors, {}, [](const Floor& floor) { return floor.box.min.y; });

  std::vector<BakeTile> bands;
  for (const auto& [box, triangle] : floors) {
    if (bands.empty() || box.min.y > bands.back().floor_bounds.max.y + least_gap_m) {
      bands.push_back({.settings = tile.settings,
                       .grid_origin = tile.grid_origin,
                       .column = tile.column,
                       .row = tile.row,
                       .triangles = tile.triangles});
    }
    bands.back().floors.push_back(triangle);
    bands.back().floor_bounds.add(box.min);
    bands.back().floor_bounds.add(box.max);
  }
  for (BakeTile& band : bands) {
    std::ranges::sort(band.floors);
    for (const std::uint32_t triangle : tile.nearby) {
      const Box3 box = bounds_of(tile.triangles[triangle].corners);
      if (box.max.y >= band.floor_bounds.min.y - tile.settings.max_climb_m &&
          box.min.y <= band.floor_bounds.max.y + 2 * tile.settings.agent_height_m) {
        band.nearby.push_back(triangle);
      }
    }
  }
  return bands;
}

}  // namespace sensebench
