#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Triangles that can be stood on.
using GroundSurface = std::vector<std::array<Vec3, 3>>;

GroundSurface surface_of(const NavMesh& mesh, std::span<const PolygonId> polygons);
Box3 bounds_of(const GroundSurface& ground);

/// The side of the squares that ground is sampled on: whole half metres, and 120 squares across at most.
float square_side_m(const Box3& ground);
/// The points of the ground at the middles of squares that are counted from the origin.
std::vector<Vec3> square_middles(const GroundSurface& ground, float side_m);

/// Bands of height that split some ground into plans. They are numbered from 0, at the bottom, and every height is in
/// one. Ground that nowhere lies over itself is one storey, however hilly it is, and so is no ground at all.
class Storeys {
 public:
  explicit Storeys(const GroundSurface& ground);

  std::uint32_t count() const { return static_cast<std::uint32_t>(floors_m_.size()); }
  /// The storey of an agent whose feet are at this height.
  std::uint32_t at(float height_m) const;
  /// Its commonest height, to a quarter of a metre. Two storeys' are at least 2 m apart.
  float floor_m(std::uint32_t storey) const { return floors_m_[storey]; }
  /// Like "storey 2 at y = 3.5"; empty if it is the only one.
  std::string name_of(std::uint32_t storey) const;
  /// `box`, between the heights that belong to a storey.
  Box3 part_of(Box3 box, std::uint32_t storey) const;

 private:
  std::vector<float> floors_m_;
};

}  // namespace sensebench
