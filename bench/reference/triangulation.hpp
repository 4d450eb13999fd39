#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench::reference {

/// A half-edge of the Triangulation. Triangle t has the sides 3t, 3t + 1 and 3t + 2, anticlockwise.
using SideId = std::uint32_t;
inline constexpr SideId kNoSide = std::numeric_limits<SideId>::max();

constexpr std::uint32_t triangle_of(SideId side) { return side / 3; }
constexpr SideId next_side(SideId side) { return side % 3 == 2 ? side - 2 : side + 1; }
constexpr SideId previous_side(SideId side) { return side % 3 == 0 ? side + 2 : side - 1; }

/// The point of the segment from a to b that is nearest to p in plan.
inline Vec3d nearest_on_plan_segment(Vec3d a, Vec3d b, Vec3d p) {
  const Vec3d along = in_plan(b - a);
  const double passed = dot(along, p - a);
  if (passed <= 0) return a;
  return passed >= length_squared(along) ? b : lerp(a, b, passed / length_squared(along));
}

/// A point in a triangle of the Triangulation.
struct Location {
  std::uint32_t triangle = 0;
  Vec3d point;
};

/// The triangles round a vertex that one can walk between without leaving it. Floors that only touch at the vertex, or
/// that a shut door parts there, have a fan each.
struct Fan {
  std::vector<SideId> sides;  ///< Of each triangle, the side that starts at the vertex; anticlockwise.
  bool is_corner = false;     ///< Whether a shortest way can bend here.
};

/// A navmesh cut into triangles, with no vertex added or moved. It shares no code with `wavefront`, which it checks.
///
/// A polygon is convex only up to rounding, but a triangle is always convex, so no search here needs an epsilon. Every
/// triangle has an area, unless rounding made its polygon's outline touch or cross itself. Such a polygon leaves a
/// degenerate triangle, flat or inside out, and no wider than the rounding.
class Triangulation {
 public:
  explicit Triangulation(const NavMesh& mesh);

  std::uint32_t triangle_count() const { return static_cast<std::uint32_t>(sides_.size() / 3); }
  Vec3d start(SideId side) const { return widen(sides_[side].start); }
  Vec3d end(SideId side) const { return start(next_side(side)); }

  /// The same side backwards, in the next triangle; none at a boundary or a shut door.
  SideId across(SideId side, OpenDoors doors) const {
    const Side& here = sides_[side];
    return here.door == kNoDoor || is_open(doors, here.door) ? here.twin : kNoSide;
  }

  /// The nearest point to a valid anchor that is strictly inside a triangle of its polygon, to about 1e-12 of the
  /// triangle's size. So an anchor on an edge, on a vertex or rounded off its polygon is no special case.
  Location locate(const Anchor& anchor) const;

  /// Fills `fan` with the fan at the start of `side`.
  void find_fan(SideId side, OpenDoors doors, Fan& fan) const;

 private:
  struct Side {
    Vec3 start;
    SideId twin = kNoSide;
    DoorId door = kNoDoor;
  };

  void add_polygon(const NavMesh& mesh, PolygonId polygon, std::vector<SideId>& side_of_edge);
  bool is_degenerate(std::uint32_t triangle) const;
  bool strictly_holds(std::uint32_t triangle, Vec3d point) const;
  Vec3d nearest_point(std::uint32_t triangle, Vec3d point) const;

  std::vector<Side> sides_;
  std::vector<std::uint32_t> first_triangle_;  ///< For each polygon, and one more for the end.
};

}  // namespace sensebench::reference
