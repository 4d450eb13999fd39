#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// An index into NavMesh::polygons.
using PolygonId = std::uint32_t;
inline constexpr PolygonId kNoPolygon = std::numeric_limits<PolygonId>::max();

/// Twice the signed plan area of a, b, p: above 0 when p is on the inner side of a polygon's edge from a to b.
constexpr double plan_side(Vec3d a, Vec3d b, Vec3d p) { return (b.z - a.z) * (p.x - a.x) - (b.x - a.x) * (p.z - a.z); }

/// One edge of a polygon, from `vertex` to the vertex of the polygon's next edge.
struct NavEdge {
  std::uint32_t vertex = 0;          ///< Into NavMesh::vertices.
  PolygonId neighbour = kNoPolygon;  ///< Across the whole edge; none at a boundary.
  DoorId door = kNoDoor;             ///< While this door is shut, the edge is a boundary.
};

struct NavPolygon {
  std::uint32_t first_edge = 0;  ///< Into NavMesh::edges.
  std::uint32_t edge_count = 0;
  std::uint32_t first_surface = 0;  ///< Into NavMesh::surface.
  std::uint32_t surface_count = 0;
};

/// The ground that agents walk on and that sound travels over.
///
/// Polygons are convex in plan, up to the rounding of their vertices to float, have an area, and run anticlockwise
/// seen from above, so that plan_side() is positive inside. Several vertices may lie in a row. An edge with a neighbour
/// is a portal: the neighbour has the same edge backwards, with the same two vertex indices and the same door.
/// Polygons connect through portals alone, never through a shared vertex. Storeys overlap in plan.
struct NavMesh {
  std::vector<Vec3> vertices;
  std::vector<NavEdge> edges;
  std::vector<NavPolygon> polygons;
  /// Triangles that cover each polygon in plan and follow the height of the floor, as its outline alone may not.
  std::vector<std::array<Vec3, 3>> surface;

  std::span<const NavEdge> edges_of(PolygonId polygon) const {
    return std::span(edges).subspan(polygons[polygon].first_edge, polygons[polygon].edge_count);
  }
  std::span<const std::array<Vec3, 3>> surface_of(PolygonId polygon) const {
    return std::span(surface).subspan(polygons[polygon].first_surface, polygons[polygon].surface_count);
  }

  /// Makes a polygon of the edges and the surface triangles that were added since the last one.
  void close_polygon() {
    const NavPolygon last = polygons.empty() ? NavPolygon{} : polygons.back();
    const std::uint32_t first_edge = last.first_edge + last.edge_count;
    const std::uint32_t first_surface = last.first_surface + last.surface_count;
    polygons.push_back({first_edge, static_cast<std::uint32_t>(edges.size()) - first_edge, first_surface,
                        static_cast<std::uint32_t>(surface.size()) - first_surface});
  }
};

constexpr bool is_passable(const NavEdge& edge, OpenDoors doors) {
  return edge.neighbour != kNoPolygon && (edge.door == kNoDoor || is_open(doors, edge.door));
}

/// Where an agent stands on the navmesh. The point is on the polygon, up to its rounding to float.
struct Anchor {
  PolygonId polygon = kNoPolygon;
  Vec3 point;

  constexpr bool valid() const { return polygon != kNoPolygon; }
};

}  // namespace sensebench
