#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <vector>

#include "core/hearing/wave/plan.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench::wave {

using TriangleId = std::uint32_t;
using CornerId = std::uint32_t;
inline constexpr CornerId kNoCorner = std::numeric_limits<CornerId>::max();

/// A half-edge: 4 * triangle + the vertex (0 to 2) that it starts at.
using EdgeId = std::uint32_t;
inline constexpr EdgeId kDoorFlag = 1U << 31U;
inline constexpr EdgeId kWall = std::numeric_limits<EdgeId>::max();

constexpr EdgeId edge_of(TriangleId triangle, std::uint32_t vertex) { return 4 * triangle + vertex; }
constexpr TriangleId triangle_of(EdgeId edge) { return edge / 4; }
constexpr std::uint32_t vertex_of(EdgeId edge) { return edge % 4; }
constexpr std::uint32_t after(std::uint32_t vertex) { return (1U << vertex) & 3U; }
constexpr std::uint32_t before(std::uint32_t vertex) { return after(after(vertex)); }
constexpr bool is_door(EdgeId across) { return across >= kDoorFlag && across != kWall; }

/// A triangle of floor, anticlockwise.
struct alignas(64) NavTriangle {
  std::array<Vec2, 3> vertices;
  /// Each edge's twin in the next triangle, with kDoorFlag at a door; or kWall.
  std::array<EdgeId, 3> across{kWall, kWall, kWall};
  std::array<CornerId, 3> corners{kNoCorner, kNoCorner, kNoCorner};
  PolygonId polygon = 0;
  std::array<bool, 3> inner{};  ///< Whether each edge is a diagonal of the polygon.

  /// Zero or less for a degenerate triangle, which is left where rounding made an outline touch itself.
  double twice_area() const {
    return cross(to_double(vertices[1]) - to_double(vertices[0]), to_double(vertices[2]) - to_double(vertices[0]));
  }
};

/// A reflex vertex, with over 180 degrees of floor round it. A shortest walk bends nowhere else. Floors that only touch
/// at a vertex, or that a door separates there, get a corner each.
struct Corner {
  Vec2 at;
  /// Unit vectors along the walls; the floor runs anticlockwise from the first to the second. Both are zero where a
  /// walk may bend in any direction: at a door, at a degenerate triangle, and where a stair winds round a post.
  std::array<Vec2, 2> walls{};
  TriangleId triangle = 0;  ///< Any triangle of the corner's fan.
};

/// A point in a triangle.
struct Location {
  TriangleId triangle = 0;
  Vec2d at;
};

/// A triangulated navmesh. Rounding can make a polygon slightly concave, but a triangle is always convex.
class TriMesh {
 public:
  explicit TriMesh(const NavMesh& mesh);

  const std::pmr::vector<NavTriangle>& triangles() const { return triangles_; }
  const std::pmr::vector<Corner>& corners() const { return corners_; }

  /// For a door in NavTriangle::across: the twin edge, or kWall while the door is shut.
  EdgeId through_door(EdgeId across, OpenDoors doors) const {
    return is_open(doors, door_of_edge_[across - kDoorFlag]) ? across - kDoorFlag : kWall;
  }

  /// Point location for a valid anchor. One on an edge, or rounded off its polygon, is moved just inside.
  Location locate(const Anchor& anchor) const;

  std::size_t memory_bytes() const;

 private:
  void join_polygons(const NavMesh& mesh, const std::vector<EdgeId>& edge_of_nav_edge);
  Location locate_on_boundary(PolygonId polygon, Vec2d point) const;

  std::pmr::vector<NavTriangle> triangles_;
  std::pmr::vector<Corner> corners_;
  std::vector<TriangleId> first_triangle_;  ///< Of each polygon, and then the number of triangles.
  std::vector<DoorId> door_of_edge_;        ///< Empty without doors.
};

/// Finds the corners of linked triangles, and fills in NavTriangle::corners.
std::pmr::vector<Corner> mark_corners(std::pmr::vector<NavTriangle>& triangles);

}  // namespace sensebench::wave
