#pragma once

#include <cstdint>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// A polygon's height at the x and z of `point`. Just off the polygon, it is the height of its rim.
float height_at(const NavMesh& mesh, PolygonId polygon, Vec3 point);

/// The plane that a polygon's surface follows for the first part of a straight walk.
struct Slope {
  float height_at(Vec3 point) const { return narrow(y_at_origin + per_x * widen(point.x) + per_z * widen(point.z)); }

  double y_at_origin = 0;
  double per_x = 0;
  double per_z = 0;
  double share = 0;  ///< Of the walk. With none, it holds at the start alone.
};
Slope slope_along(const NavMesh& mesh, PolygonId polygon, Vec3 from, Vec3 to);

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
