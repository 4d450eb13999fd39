#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// A polygon's surface, for a point that moves over it: each search starts from the triangle that the last one found.
class PolygonSurface {
 public:
  PolygonSurface() = default;
  PolygonSurface(const NavMesh& mesh, PolygonId polygon);

  /// At the x and z of `point`. Just off the polygon, it is the height of its rim.
  float height_at(Vec3 point) { return surface_.empty() ? level_y_ : height_on_slope(point); }

 private:
  float height_on_slope(Vec3 point);

  std::span<const std::array<Vec3, 3>> surface_;  ///< Empty if it is level.
  float level_y_ = 0;
  std::uint32_t triangle_ = 0;
};

/// PolygonSurface::height_at() for a single point.
float height_at(const NavMesh& mesh, PolygonId polygon, Vec3 point);

/// Its outline counts as inside.
bool covers_in_plan(const NavMesh& mesh, PolygonId polygon, Vec3 point);

double plan_area(const NavMesh& mesh, PolygonId polygon);

/// The mean of a polygon's vertices, on its surface.
Vec3 centre_of(const NavMesh& mesh, PolygonId polygon);

/// For each polygon, a box round its outline and its surface.
std::vector<Box3> polygon_bounds(const NavMesh& mesh);

/// The sets of polygons that are joined by portals, numbered in the order of their first polygons.
struct Islands {
  std::vector<std::uint32_t> of_polygon;
  std::vector<double> area_m2;  ///< Of each island, in plan.
};

/// Doors count as open.
Islands find_islands(const NavMesh& mesh);

}  // namespace sensebench
