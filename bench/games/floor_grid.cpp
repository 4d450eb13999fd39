#include "bench/games/floor_grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/navmesh/query.hpp"

namespace sensebench::play {
namespace {

constexpr float kStoreyGapM = 2;
/// A storey starts this far below its floor.
constexpr float kBelowFloorM = 0.5F;

std::int32_t square_index(float coordinate, float side_m) {
  return static_cast<std::int32_t>(std::floor(coordinate / side_m));
}

bool lies_over_itself(std::span<const Vec3> points) {
  std::map<std::pair<float, float>, float> heights;
  return std::ranges::any_of(points, [&](Vec3 point) {
    return std::abs(heights.try_emplace({point.x, point.z}, point.y).first->second - point.y) > kStoreyGapM * 0.75F;
  });
}

/// Takes the commonest height of the points that are left, over and over, until only stairs and scraps are.
std::vector<float> find_floors(std::span<const Vec3> points) {
  constexpr float kBinM = 0.25F;
  std::map<float, std::size_t> counts;
  for (const Vec3 point : points) ++counts[std::round(point.y / kBinM) * kBinM];
  const bool storeyed = lies_over_itself(points);
  std::vector<float> floors;
  while (!counts.empty() && (floors.empty() || storeyed)) {
    std::pair<float, std::size_t> commonest;
    for (const auto& bin : counts) {
      if (bin.second > commonest.second) commonest = bin;
    }
    if (!floors.empty() && commonest.second * 100 < points.size()) break;
    floors.push_back(commonest.first);
    std::erase_if(counts, [&](const auto& bin) { return std::abs(bin.first - floors.back()) < kStoreyGapM; });
  }
  std::ranges::sort(floors);
  return floors;
}

}  // namespace

FloorGrid::FloorGrid(const NavMesh& mesh, std::span<const PolygonId> polygons) {
  const std::vector<Box3> boxes = polygon_bounds(mesh);
  for (const PolygonId polygon : polygons) {
    bounds.add(boxes[polygon].min);
    bounds.add(boxes[polygon].max);
  }
  // Whole half metres, and 120 squares across at most.
  side_m = std::max(std::ceil(std::max(bounds.size().x, bounds.size().z) / 60), 1.0F) / 2;

  std::vector<Vec3> middles;
  for (const PolygonId polygon : polygons) {
    const Box3& box = boxes[polygon];
    for (auto row = square_index(box.min.z, side_m); row <= square_index(box.max.z, side_m); ++row) {
      for (auto column = square_index(box.min.x, side_m); column <= square_index(box.max.x, side_m); ++column) {
        const Vec3 at = Vec3{static_cast<float>(column) + 0.5F, 0, static_cast<float>(row) + 0.5F} * side_m;
        if (covers_in_plan(mesh, polygon, at)) middles.push_back({at.x, height_at(mesh, polygon, at), at.z});
      }
    }
  }
  floors_m = middles.empty() ? std::vector{bounds.min.y} : find_floors(middles);
  for (const Vec3 middle : middles) ground.emplace(square_of(middle), middle);
}

Square FloorGrid::square_of(Vec3 feet) const {
  const auto above = std::upper_bound(floors_m.begin() + 1, floors_m.end(), feet.y + kBelowFloorM);
  return {static_cast<std::uint32_t>(above - floors_m.begin() - 1), square_index(feet.x, side_m),
          square_index(feet.z, side_m)};
}

Box3 FloorGrid::bounds_of(std::uint32_t storey) const {
  Box3 box = bounds;
  if (storey > 0) box.min.y = floors_m[storey] - kBelowFloorM;
  if (storey + 1 < floors_m.size()) box.max.y = floors_m[storey + 1] - kBelowFloorM;
  return box;
}

}  // namespace sensebench::play
