#include "core/space/navmesh_tile.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <vector>

#include <Recast.h>

#include "core/base/error.hpp"
#include "core/space/box_tree.hpp"
#include "core/space/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr int kBakedCorners = 6;
constexpr int kLeastRegionCells = 24;
constexpr int kMergedRegionCells = 1000;
constexpr int kLongestWallCells = 100;
constexpr float kOutlineErrorCells = 1.1F;
constexpr std::array kDetailSpacingsCells{4.0F, 5.3F, 7.1F, 11.7F};
constexpr float kDetailErrorCellHeights = 2.0F;

template <typename T>
using RecastOwner = std::unique_ptr<T, void (*)(T*)>;

template <typename T>
RecastOwner<T> own_recast(T* object, void (*release)(T*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, release};
}

void require_recast(bool succeeded) {
  if (!succeeded) throw Error("Recast cannot bake a part of the level; try larger cells, or give a --navmesh");
}

/// Recast tells of regions that overlap and of outlines that it cannot fill only in its log.
class RecastComplaints : public rcContext {
 public:
  bool any = false;

 private:
  void doLog(rcLogCategory category, const char* /*message*/, int /*length*/) override {
    any = any || category != RC_LOG_PROGRESS;
  }
};

int cells_to_cover(float length, float cell) { return static_cast<int>(std::ceil(length / cell - 1e-3F)); }

std::array<Vec3d, 4> tile_square(const BakeTile& tile, int margin, double height) {
  const double low = -margin;
  const double high = BakeTile::kCells + margin;
  return {tile.point(low, height, low), tile.point(low, height, high), tile.point(high, height, high),
          tile.point(high, height, low)};
}

/// The floor triangles of a tile, to put Recast's points on: voxels leave them up to a few cells too high.
class TileFloors {
 public:
  explicit TileFloors(const BakeTile& tile) : tile_(&tile), tree_(collect(tile)) {}

  const Box3& bounds() const { return bounds_; }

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
    for (const std::uint32_t index : tile.nearby) {
      if (!tile.triangles[index].is_floor) continue;
      floors_.push_back(tile.triangles[index].corners);
      boxes.push_back(bounds_of(floors_.back()));
      for (const Vec3 corner : floors_.back()) bounds_.add(corner);
    }
    return boxes;
  }

  const BakeTile* tile_;
  std::vector<std::array<Vec3, 3>> floors_;
  Box3 bounds_;
  BoxTree tree_;
};

/// The voxels that an agent can stand on. They are measured from `corner`, as floats are coarse far from the origin.
RecastOwner<rcCompactHeightfield> walkable_voxels(const BakeTile& tile, Vec3d corner, float height_m) {
  const BakeSettings& settings = tile.settings;
  const int cells = BakeTile::kCells + 2 * BakeTile::border_cells(settings);
  const float side = static_cast<float>(cells) * settings.cell_m;
  // A span has 13 bits of height, so floors that lie hundreds of metres apart get taller voxels.
  const float cell_height = std::max(settings.cell_height_m, height_m / static_cast<float>(RC_SPAN_MAX_HEIGHT));
  const int headroom = std::max(3, cells_to_cover(settings.agent_height_m, cell_height));
  const auto climb = static_cast<int>(settings.max_climb_m / cell_height + 1e-3F);

  rcContext context(false);
  rcHeightfield solid;
  require_recast(rcCreateHeightfield(&context, solid, cells, cells, std::array{0.0F, 0.0F, 0.0F}.data(),
                                     std::array{side, height_m, side}.data(), settings.cell_m, cell_height));
  for (const std::uint32_t index : tile.nearby) {
    const BakeTriangle& triangle = tile.triangles[index];
    const auto local = [&](std::size_t i) {
      const Vec3 point = narrow(widen(triangle.corners[i]) - corner);
      return std::array{point.x, point.y, point.z};
    };
    require_recast(rcRasterizeTriangle(&context, local(0).data(), local(1).data(), local(2).data(),
                                       triangle.is_floor ? RC_WALKABLE_AREA : RC_NULL_AREA, solid, climb));
  }
  rcFilterLowHangingWalkableObstacles(&context, climb, solid);
  rcFilterLedgeSpans(&context, headroom, climb, solid);
  rcFilterWalkableLowHeightSpans(&context, headroom, solid);

  auto open = own_recast(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  require_recast(rcBuildCompactHeightfield(&context, headroom, climb, solid, *open));
  require_recast(rcErodeWalkableArea(&context, cells_to_cover(settings.agent_radius_m, settings.cell_m), *open));
  return open;
}

/// Watershed regions give the best polygons, but can overlap or enclose each other, which monotone ones never do.
RecastOwner<rcPolyMesh> polygons_of_voxels(rcCompactHeightfield& open, int border) {
  RecastComplaints log;
  const auto outline_regions = [&](rcPolyMesh& polygons) {
    const auto contours = own_recast(rcAllocContourSet(), rcFreeContourSet);
    return rcBuildContours(&log, open, kOutlineErrorCells, kLongestWallCells, *contours) &&
           (contours->nconts == 0 || rcBuildPolyMesh(&log, *contours, kBakedCorners, polygons));
  };
  auto polygons = own_recast(rcAllocPolyMesh(), rcFreePolyMesh);
  if (rcBuildDistanceField(&log, open) && rcBuildRegions(&log, open, border, kLeastRegionCells, kMergedRegionCells) &&
      outline_regions(*polygons) && !log.any) {
    return polygons;
  }
  polygons = own_recast(rcAllocPolyMesh(), rcFreePolyMesh);
  require_recast(rcBuildRegionsMonotone(&log, open, border, kLeastRegionCells, kMergedRegionCells) &&
                 outline_regions(*polygons));
  return polygons;
}

/// Recast's detail triangles, put on the floor. Now and then those of a polygon overlap or leave a hole; they are then
/// made again from other samples.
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

std::optional<NavMesh> bake_plain_tile(const BakeTile& tile) {
  const auto is_floor = [&](std::uint32_t index) { return tile.triangles[index].is_floor; };
  if (std::ranges::none_of(tile.nearby, is_floor)) return NavMesh{};

  // Floors at the very top must cover the tile and its border. What lies under them must be too close for a storey.
  constexpr float kLevelM = 0.005F;
  Box3 all;
  for (const std::uint32_t index : tile.nearby) {
    for (const Vec3 corner : tile.triangles[index].corners) all.add(corner);
  }
  const std::array<Vec3d, 4> square = tile_square(tile, BakeTile::border_cells(tile.settings), 0);
  double covered = 0;
  for (const std::uint32_t index : tile.nearby) {
    if (!is_floor(index)) continue;
    const float depth = all.max.y - bounds_of(tile.triangles[index].corners).min.y;
    if (depth >= tile.settings.agent_height_m) return std::nullopt;
    if (depth <= kLevelM) covered += std::abs(signed_plan_area(clip_in_plan(tile.triangles[index].corners, square)));
  }
  if (std::abs(covered / signed_plan_area(square) - 1) > 1e-7) return std::nullopt;

  NavMesh mesh;
  const std::array<Vec3d, 4> outline = tile_square(tile, 0, widen(all.max.y));
  for (std::uint32_t i = 0; i < outline.size(); ++i) {
    mesh.vertices.push_back(narrow(outline[i]));
    mesh.edges.push_back({i});
  }
  add_fan(outline, mesh.surface);
  mesh.close_polygon();
  return mesh;
}

NavMesh bake_tile(const BakeTile& tile) {
  const TileFloors floors(tile);
  const int border = BakeTile::border_cells(tile.settings);
  // Tiles share their voxels' heights, so that they agree on which steps can be climbed.
  const double layer = widen(tile.settings.cell_height_m);
  const double layers = std::floor((widen(floors.bounds().min.y) - tile.grid_origin.y) / layer) - 1;
  const double base = tile.grid_origin.y + layers * layer;
  const float height = floors.bounds().size().y + 2 * tile.settings.agent_height_m;
  const auto open = walkable_voxels(tile, tile.point(-border, base, -border), height);
  if (open->spanCount == 0) return {};
  const auto polygons = polygons_of_voxels(*open, border);
  if (polygons->npolys == 0) return {};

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
