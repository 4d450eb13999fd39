#include "core/navmesh/tile.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include <Recast.h>

#include "core/geometry/box_tree.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr int kBakedCorners = 6;
constexpr int kLeastRegionCells = 24;
constexpr int kMergedRegionCells = 1000;
constexpr int kLongestWallCells = 100;
constexpr std::array kOutlineErrorsCells{1.1F, 0.6F, 0.0F};
constexpr unsigned char kLiquidArea = 1;
constexpr std::array kDetailSpacingsCells{4.0F, 5.3F, 7.1F, 11.7F};
constexpr float kDetailErrorCellHeights = 2.0F;

template <typename T>
using RecastOwner = std::unique_ptr<T, void (*)(T*)>;

template <typename T>
RecastOwner<T> own_recast(T* object, void (*release)(T*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, release};
}

/// For the steps that fail only for want of memory.
void require_recast(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

/// Recast tells of regions that overlap and of outlines that it cannot fill only in its log.
class RecastComplaints : public rcContext {
 public:
  bool any = false;
  bool damage = false;  ///< Any but that a region has holes, for which it had to grow an array.

 private:
  void doLog(rcLogCategory category, const char* message, int /*length*/) override {
    if (category == RC_LOG_PROGRESS) return;
    any = true;
    damage = damage || !std::string_view(message).starts_with("rcBuildContours: Expanding");
  }
};

int cells_to_cover(float length, float cell) { return static_cast<int>(std::ceil(length / cell - 1e-3F)); }

/// The floor triangles of a tile, to put Recast's points on: voxels leave them up to a few cells too high.
class TileFloors {
 public:
  explicit TileFloors(const BakeTile& tile) : tile_(&tile), tree_(collect(tile)) {}

  /// The highest floor within a step of `point`.
  Vec3d settle(Vec3d point) const {
    const float reach = tile_->settings.max_climb_m + tile_->settings.cell_m;
    std::optional<double> best;
    tree_.for_each(grown({narrow(point), narrow(point)}, 0, reach), [&](std::uint32_t floor) {
      const Vec3d a = widen(floors_[floor][0]);
      const Vec3d b = widen(floors_[floor][1]);
      const Vec3d c = widen(floors_[floor][2]);
      const Vec3d weights =
          Vec3d{plan_side(b, c, point), plan_side(c, a, point), plan_side(a, b, point)} / plan_side(a, b, c);
      if (std::min({weights.x, weights.y, weights.z}) < -1e-9) return;
      const double height = a.y + weights.y * (b.y - a.y) + weights.z * (c.y - a.y);
      if (std::abs(height - point.y) <= widen(reach)) best = std::max(height, best.value_or(height));
    });
    return {point.x, best.value_or(point.y), point.z};
  }

 private:
  std::vector<Box3> collect(const BakeTile& tile) {
    std::vector<Box3> boxes;
    for (const std::uint32_t index : tile.floors) {
      floors_.push_back(tile.triangles[index].corners);
      boxes.push_back(bounds_of(floors_.back()));
    }
    return boxes;
  }

  const BakeTile* tile_;
  std::vector<std::array<Vec3, 3>> floors_;
  BoxTree tree_;
};

/// Recast names a neighbouring span in 6 bits, and leaves the higher ones of a column unconnected.
bool has_too_many_layers(const rcHeightfield& solid) {
  const std::span columns(solid.spans, static_cast<std::size_t>(solid.width) * static_cast<std::size_t>(solid.height));
  return std::ranges::any_of(columns, [](const rcSpan* span) {
    int layers = 0;
    for (; span != nullptr; span = span->next) layers += span->area != RC_NULL_AREA ? 1 : 0;
    return layers > RC_NOT_CONNECTED;
  });
}

/// Calls `visit(x, z, span)` for each span, row by row.
template <typename Visit>
void for_each_span(const rcCompactHeightfield& open, const Visit& visit) {
  for (int z = 0; z < open.height; ++z) {
    for (int x = 0; x < open.width; ++x) {
      const rcCompactCell cell = open.cells[x + z * open.width];
      for (unsigned i = 0; i < cell.count; ++i) visit(x, z, cell.index + i);
    }
  }
}

/// The area of the span that an agent steps onto in one of Recast's four directions.
unsigned char area_beside(const rcCompactHeightfield& open, int x, int z, unsigned span, int direction) {
  const int layer = rcGetCon(open.spans[span], direction);
  if (layer == RC_NOT_CONNECTED) return RC_NULL_AREA;
  const rcCompactCell cell = open.cells[x + rcGetDirOffsetX(direction) + (z + rcGetDirOffsetY(direction)) * open.width];
  return open.areas[static_cast<int>(cell.index) + layer];
}

/// Opens a gap along every shore, so that nobody walks out onto a lake.
void part_hazards_from_ground(rcCompactHeightfield& open) {
  for_each_span(open, [&](int x, int z, unsigned span) {
    for (int direction = 0; direction < 4 && open.areas[span] == kLiquidArea; ++direction) {
      if (area_beside(open, x, z, span, direction) == RC_WALKABLE_AREA) open.areas[span] = RC_NULL_AREA;
    }
  });
}

/// The voxels that an agent can stand on, or null if they have too many layers. They are measured from `corner`, as
/// floats are coarse far from the origin.
RecastOwner<rcCompactHeightfield> walkable_voxels(const BakeTile& tile, Vec3d corner) {
  const BakeSettings& settings = tile.settings;
  const int cells = BakeTile::kCells + 2 * BakeTile::border_cells(settings);
  const float side = static_cast<float>(cells) * settings.cell_m;
  const float cell_height = settings.cell_height_m;
  const int headroom = std::max(3, cells_to_cover(settings.agent_height_m, cell_height));
  const auto climb = static_cast<int>(settings.max_climb_m / cell_height + 1e-3F);

  rcContext context(false);
  rcHeightfield solid;
  require_recast(rcCreateHeightfield(&context, solid, cells, cells, std::array{0.0F, 0.0F, 0.0F}.data(),
                                     std::array{side, tile.height_m(), side}.data(), settings.cell_m, cell_height));
  for (const std::uint32_t index : tile.nearby) {
    const BakeTriangle& triangle = tile.triangles[index];
    const auto local = [&](std::size_t i) {
      const Vec3 point = narrow(widen(triangle.corners[i]) - corner);
      return std::array{point.x, point.y, point.z};
    };
    const unsigned char floor_area = triangle.is_liquid ? kLiquidArea : RC_WALKABLE_AREA;
    const unsigned char area = std::ranges::binary_search(tile.floors, index) ? floor_area : RC_NULL_AREA;
    require_recast(
        rcRasterizeTriangle(&context, local(0).data(), local(1).data(), local(2).data(), area, solid, climb));
  }
  rcFilterLowHangingWalkableObstacles(&context, climb, solid);
  rcFilterLedgeSpans(&context, headroom, climb, solid);
  rcFilterWalkableLowHeightSpans(&context, headroom, solid);
  if (has_too_many_layers(solid)) return {nullptr, rcFreeCompactHeightfield};

  auto open = own_recast(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  require_recast(rcBuildCompactHeightfield(&context, headroom, climb, solid, *open));
  part_hazards_from_ground(*open);
  require_recast(rcErodeWalkableArea(&context, cells_to_cover(settings.agent_radius_m, settings.cell_m), *open));
  return open;
}

/// Region ids have 15 bits. Recast takes a higher one for the tile's border, and drops its spans without a word.
bool region_ids_overflowed(const rcCompactHeightfield& open, int border) {
  bool overflowed = false;
  for_each_span(open, [&](int x, int z, unsigned span) {
    const bool inside = std::min(x, z) >= border && std::max(x, z) < open.width - border;
    overflowed = overflowed || (inside && (open.spans[span].reg & RC_BORDER_REG) != 0);
  });
  return overflowed;
}

/// Monotone partitioning keeps the runs of a row, over all layers, in an unchecked array as long as the row.
bool rows_fit_monotone(const rcCompactHeightfield& open, int border) {
  std::vector<int> runs(static_cast<std::size_t>(open.height));
  for_each_span(open, [&](int x, int z, unsigned span) {
    if (open.areas[span] != RC_NULL_AREA && (x == border || area_beside(open, x, z, span, 0) != open.areas[span]))
      ++runs[static_cast<std::size_t>(z)];
  });
  return std::ranges::max(runs) < open.width;
}

/// Watershed regions give the best polygons, but can overlap or enclose each other, which monotone ones never do.
/// An outline that crosses itself is simplified less. Null if nothing gives sound polygons.
RecastOwner<rcPolyMesh> polygons_of_voxels(rcCompactHeightfield& open, int border) {
  auto polygons = own_recast(rcAllocPolyMesh(), rcFreePolyMesh);
  const auto outline_regions = [&](RecastComplaints& log, float error_cells) {
    polygons = own_recast(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto contours = own_recast(rcAllocContourSet(), rcFreeContourSet);
    return !region_ids_overflowed(open, border) &&
           rcBuildContours(&log, open, error_cells, kLongestWallCells, *contours) &&
           (contours->nconts == 0 || rcBuildPolyMesh(&log, *contours, kBakedCorners, *polygons));
  };
  if (RecastComplaints log; rcBuildDistanceField(&log, open) &&
                            rcBuildRegions(&log, open, border, kLeastRegionCells, kMergedRegionCells) &&
                            outline_regions(log, kOutlineErrorsCells[0]) && !log.any) {
    return polygons;
  }
  if (!rows_fit_monotone(open, border)) return {nullptr, rcFreePolyMesh};
  for (const float error_cells : kOutlineErrorsCells) {
    if (RecastComplaints log; rcBuildRegionsMonotone(&log, open, border, kLeastRegionCells, kMergedRegionCells) &&
                              outline_regions(log, error_cells) && !log.damage) {
      return polygons;
    }
  }
  return {nullptr, rcFreePolyMesh};
}

/// Recast's detail triangles, put on the floor. Now and then those of a polygon overlap, or leave a hole where they
/// pass its limit of 255. They are then made again from other samples.
class TileSurfaces {
 public:
  /// `origin` is where Recast's coordinates start.
  TileSurfaces(const rcPolyMesh& polygons, const rcCompactHeightfield& open, const TileFloors& floors, Vec3d origin)
      : polygons_(&polygons), open_(&open), floors_(&floors), origin_(origin) {}

  std::vector<std::array<Vec3, 3>> of_polygon(std::size_t polygon, std::span<const Vec3d> outline) {
    std::vector<std::array<Vec3, 3>> triangles;
    for (std::size_t attempt = 0; attempt < kDetailSpacingsCells.size(); ++attempt) {
      const rcPolyMeshDetail& mesh = detail(attempt);
      const std::span<const unsigned> part(&mesh.meshes[4 * polygon], 4);
      std::vector<Vec3d> points(outline.begin(), outline.end());  // A polygon's own corners come first.
      for (std::size_t i = points.size(); i < part[1]; ++i) {
        const std::span<const float> point(&mesh.verts[3 * (part[0] + i)], 3);
        points.push_back(floors_->settle(origin_ + widen(Vec3{point[0], point[1], point[2]})));
      }
      if (std::ranges::all_of(points, [&](Vec3d point) { return narrow(point.y) == narrow(points[0].y); })) break;
      for (std::size_t i = 0; i < part[3]; ++i) {
        const std::span<const unsigned char> corners(&mesh.tris[4 * (part[2] + i)], 3);
        add_fan(std::array{points[corners[0]], points[corners[1]], points[corners[2]]}, triangles);
      }
      if (cover_once(triangles, outline)) return triangles;
      triangles.clear();
    }
    add_fan(outline, triangles);
    return triangles;
  }

 private:
  static bool cover_once(std::span<const std::array<Vec3, 3>> triangles, std::span<const Vec3d> outline) {
    double excess = -signed_plan_area(outline);
    for (const auto& [a, b, c] : triangles) excess += plan_side(widen(a), widen(b), widen(c)) / 2;
    double perimeter = plan_distance(outline.back(), outline.front());
    for (std::size_t i = 1; i < outline.size(); ++i) perimeter += plan_distance(outline[i - 1], outline[i]);
    return !triangles.empty() && std::abs(excess) <= perimeter * std::max(1e-4, rounding_at(narrow(outline[0])));
  }

  const rcPolyMeshDetail& detail(std::size_t attempt) {
    if (attempt == details_.size()) {
      rcContext context(false);
      details_.push_back(own_recast(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail));
      require_recast(rcBuildPolyMeshDetail(&context, *polygons_, *open_, kDetailSpacingsCells[attempt] * open_->cs,
                                           kDetailErrorCellHeights * open_->ch, *details_.back()));
    }
    return *details_[attempt];
  }

  const rcPolyMesh* polygons_;
  const rcCompactHeightfield* open_;
  const TileFloors* floors_;
  Vec3d origin_;
  std::vector<RecastOwner<rcPolyMeshDetail>> details_;
};

}  // namespace

int BakeTile::border_cells(const BakeSettings& settings) {
  return cells_to_cover(settings.agent_radius_m, settings.cell_m) + 3;
}

Vec3d BakeTile::point(double x, double height, double z) const {
  const double cell = widen(settings.cell_m);
  return {grid_origin.x + (column * kCells + x) * cell, height, grid_origin.z + (row * kCells + z) * cell};
}

std::array<Vec3d, 4> BakeTile::square(int margin, double height) const {
  const double low = -margin;
  const double high = kCells + margin;
  return {point(low, height, low), point(low, height, high), point(high, height, high), point(high, height, low)};
}

bool BakeTile::fits_in_height() const {
  return height_m() / static_cast<float>(RC_SPAN_MAX_HEIGHT) <= settings.cell_height_m;
}

std::optional<NavMesh> bake_plain_tile(const BakeTile& tile) {
  if (tile.floors.empty()) return NavMesh{};

  // Floors at the very top must cover the tile and its border. What lies under them must be too close for a storey.
  constexpr float kLevelM = 0.005F;
  Box3 all;
  for (const std::uint32_t index : tile.nearby) {
    for (const Vec3 corner : tile.triangles[index].corners) all.add(corner);
  }
  const std::array<Vec3d, 4> square = tile.square(BakeTile::border_cells(tile.settings), 0);
  double covered = 0;
  for (const std::uint32_t index : tile.floors) {
    if (tile.triangles[index].is_liquid != tile.triangles[tile.floors[0]].is_liquid) return std::nullopt;
    const float depth = all.max.y - bounds_of(tile.triangles[index].corners).min.y;
    if (depth >= tile.settings.agent_height_m) return std::nullopt;
    if (depth <= kLevelM) covered += std::abs(signed_plan_area(clip_in_plan(tile.triangles[index].corners, square)));
  }
  if (std::abs(covered / signed_plan_area(square) - 1) > 1e-7) return std::nullopt;

  NavMesh mesh;
  const std::array<Vec3d, 4> outline = tile.square(0, widen(all.max.y));
  for (std::uint32_t i = 0; i < outline.size(); ++i) {
    mesh.vertices.push_back(narrow(outline[i]));
    mesh.edges.push_back({i});
  }
  add_fan(outline, mesh.surface);
  mesh.close_polygon();
  return mesh;
}

std::optional<NavMesh> bake_tile(const BakeTile& tile) {
  if (!tile.fits_in_height()) return std::nullopt;
  const TileFloors floors(tile);
  const int border = BakeTile::border_cells(tile.settings);
  // Tiles share their voxels' heights, so that they agree on which steps can be climbed.
  const double layer = widen(tile.settings.cell_height_m);
  const double layers = std::floor((widen(tile.floor_bounds.min.y) - tile.grid_origin.y) / layer) - 1;
  const double base = tile.grid_origin.y + layers * layer;
  const auto open = walkable_voxels(tile, tile.point(-border, base, -border));
  if (!open) return std::nullopt;
  if (open->spanCount == 0) return NavMesh{};
  const auto polygons = polygons_of_voxels(*open, border);
  if (!polygons) return std::nullopt;
  if (polygons->npolys == 0) return NavMesh{};

  NavMesh mesh;
  std::vector<Vec3d> cells;
  for (std::size_t i = 0; i < static_cast<std::size_t>(polygons->nverts); ++i) {
    const std::span<const unsigned short> at(&polygons->verts[3 * i], 3);
    cells.push_back({static_cast<double>(at[0]), 0, static_cast<double>(at[2])});
    mesh.vertices.push_back(narrow(floors.settle(tile.point(at[0], base + at[1] * widen(open->ch), at[2]))));
  }
  TileSurfaces surfaces(*polygons, *open, floors, tile.point(-border, base - widen(open->ch), -border));
  for (std::size_t polygon = 0; polygon < static_cast<std::size_t>(polygons->npolys); ++polygon) {
    const std::span<const unsigned short> slots(&polygons->polys[polygon * 2 * kBakedCorners], kBakedCorners);
    const std::span<const unsigned short> corners(slots.begin(), std::ranges::find(slots, RC_MESH_NULL_IDX));
    std::vector<Vec3d> exact;
    std::vector<Vec3d> outline;
    for (const unsigned short corner : corners) {
      exact.push_back(cells[corner]);
      outline.push_back(widen(mesh.vertices[corner]));
    }
    if (signed_plan_area(exact) <= 0) continue;
    for (const unsigned short corner : corners) mesh.edges.push_back({corner});
    for (const std::array<Vec3, 3>& triangle : surfaces.of_polygon(polygon, outline)) mesh.surface.push_back(triangle);
    mesh.close_polygon();
  }
  return mesh;
}

}  // namespace sensebench
