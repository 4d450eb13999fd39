#include "bench/level/storeys.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr float kStoreyGapM = 2;
/// A storey starts this far below its floor.
constexpr float kBelowFloorM = 0.5F;

bool lies_over_itself(std::span<const Vec3> points) {
  std::map<std::pair<float, float>, float> heights;
  return std::ranges::any_of(points, [&](Vec3 point) {
    return std::abs(heights.try_emplace({point.x, point.z}, point.y).first->second - point.y) > kStoreyGapM * 0.75F;
  });
}

/// Takes the commonest height of the points that are left, over and over, until only stairs and scraps are.
std::vector<float> commonest_heights(std::span<const Vec3> points) {
  constexpr float kBinM = 0.25F;
  std::map<float, std::size_t> counts;
  // Adding 0 turns -0 into 0.
  for (const Vec3 point : points) ++counts[std::round(point.y / kBinM) * kBinM + 0.0F];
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

GroundSurface surface_of(const NavMesh& mesh, std::span<const PolygonId> polygons) {
  GroundSurface ground;
  for (const PolygonId polygon : polygons) std::ranges::copy(mesh.surface_of(polygon), std::back_inserter(ground));
  return ground;
}

Box3 bounds_of(const GroundSurface& ground) {
  Box3 box;
  for (const std::array<Vec3, 3>& triangle : ground) {
    for (const Vec3 corner : triangle) box.add(corner);
  }
  return box;
}

float square_side_m(const Box3& ground) {
  return ground.empty() ? 1 : std::max(std::ceil(std::max(ground.size().x, ground.size().z) / 60), 1.0F) / 2;
}

std::vector<Vec3> square_middles(const GroundSurface& ground, float side_m) {
  const double side = widen(side_m);
  const auto index = [&](float coordinate) { return static_cast<std::int64_t>(std::floor(widen(coordinate) / side)); };
  std::vector<Vec3> middles;
  for (const std::array<Vec3, 3>& triangle : ground) {
    const Box3 box = bounds_of(std::span(triangle));
    const std::array corners{widen(triangle[0]), widen(triangle[1]), widen(triangle[2])};
    const double area = plan_side(corners[0], corners[1], corners[2]);
    if (area == 0) continue;
    for (auto row = index(box.min.z); row <= index(box.max.z); ++row) {
      for (auto column = index(box.min.x); column <= index(box.max.x); ++column) {
        Vec3d at = Vec3d{static_cast<double>(column) + 0.5, 0, static_cast<double>(row) + 0.5} * side;
        bool inside = true;
        for (std::size_t i = 0; i < 3 && inside; ++i) {
          const double weight = plan_side(corners[(i + 1) % 3], corners[(i + 2) % 3], at) / area;
          inside = weight >= -1e-9;
          at.y += weight * corners[i].y;
        }
        if (inside) middles.push_back(narrow(at));
      }
    }
  }
  return middles;
}

Storeys::Storeys(const GroundSurface& ground) {
  const Box3 bounds = bounds_of(ground);
  floors_m_ = commonest_heights(square_middles(ground, square_side_m(bounds)));
  if (floors_m_.empty()) floors_m_.push_back(bounds.empty() ? 0 : bounds.min.y);
}

std::uint32_t Storeys::at(float height_m) const {
  const auto above = std::upper_bound(floors_m_.begin() + 1, floors_m_.end(), height_m + kBelowFloorM);
  return static_cast<std::uint32_t>(above - floors_m_.begin() - 1);
}

std::string Storeys::name_of(std::uint32_t storey) const {
  return count() == 1 ? "" : fmt::format("storey {} at y = {:g}", storey + 1, floors_m_[storey]);
}

Box3 Storeys::part_of(Box3 box, std::uint32_t storey) const {
  if (storey > 0) box.min.y = floors_m_[storey] - kBelowFloorM;
  if (storey + 1 < count()) box.max.y = floors_m_[storey + 1] - kBelowFloorM;
  return box;
}

}  // namespace sensebench
