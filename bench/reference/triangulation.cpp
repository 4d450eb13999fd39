#include "bench/reference/triangulation.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <string>

#include "bench/reference/exact_side.hpp"
#include "core/base/error.hpp"

namespace sensebench::reference {
namespace {

/// An edge of what is left of a polygon while triangles are cut off it.
struct OutlineEdge {
  Vec3d start;
  std::uint32_t nav_edge = 0;  ///< Into NavMesh::edges, unless the edge is a cut.
  SideId cut = kNoSide;        ///< The side of the triangle that was cut off along it.
};

std::array<Vec3d, 3> ear_at(const std::vector<OutlineEdge>& outline, std::size_t first) {
  return {outline[first].start, outline[(first + 1) % outline.size()].start,
          outline[(first + 2) % outline.size()].start};
}

bool is_clean_ear(const std::vector<OutlineEdge>& outline, std::size_t first) {
  const auto [a, b, c] = ear_at(outline, first);
  if (exact_side(a, b, c) <= 0) return false;
  for (std::size_t i = 3; i < outline.size(); ++i) {
    const Vec3d other = outline[(first + i) % outline.size()].start;
    if (exact_side(c, a, other) >= 0 && exact_side(a, b, other) >= 0 && exact_side(b, c, other) >= 0) return false;
  }
  return true;
}

/// The first of two edges to cut off next: an ear that has an area and touches no other vertex, as every simple
/// polygon has, or else the smallest.
std::size_t choose_ear(const std::vector<OutlineEdge>& outline, std::size_t try_first) {
  std::size_t smallest = 0;
  double smallest_area = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const std::size_t first = (try_first + i) % outline.size();
    if (is_clean_ear(outline, first)) return first;
    const auto [a, b, c] = ear_at(outline, first);
    if (const double area = std::abs(plan_side(a, b, c)); area < smallest_area) {
      smallest = first;
      smallest_area = area;
    }
  }
  return smallest;
}

/// The index in NavMesh::edges of a portal of `polygon`, as its neighbour has it.
std::uint32_t portal_backwards(const NavMesh& mesh, PolygonId polygon, std::uint32_t index) {
  const auto ours = mesh.edges_of(polygon);
  const PolygonId neighbour = ours[index].neighbour;
  const auto theirs = mesh.edges_of(neighbour);
  for (std::uint32_t i = 0; i < theirs.size(); ++i) {
    if (theirs[i].neighbour == polygon && theirs[i].vertex == ours[(index + 1) % ours.size()].vertex &&
        theirs[(i + 1) % theirs.size()].vertex == ours[index].vertex) {
      return mesh.polygons[neighbour].first_edge + i;
    }
  }
  throw Error("navmesh polygon " + std::to_string(polygon) + " has a portal to polygon " + std::to_string(neighbour) +
              ", which must have the same edge backwards");
}

}  // namespace

Triangulation::Triangulation(const NavMesh& mesh) {
  std::vector<SideId> side_of_edge(mesh.edges.size(), kNoSide);
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    first_triangle_.push_back(triangle_count());
    add_polygon(mesh, polygon, side_of_edge);
  }
  first_triangle_.push_back(triangle_count());

  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const auto edges = mesh.edges_of(polygon);
    for (std::uint32_t i = 0; i < edges.size(); ++i) {
      if (edges[i].neighbour == kNoPolygon) continue;
      Side& side = sides_[side_of_edge[mesh.polygons[polygon].first_edge + i]];
      side.twin = side_of_edge[portal_backwards(mesh, polygon, i)];
      side.door = edges[i].door;
    }
  }
  // Fans end or close only because no two sides have the same twin.
  for (SideId side = 0; side < sides_.size(); ++side) {
    const Side& here = sides_[side];
    if (here.twin != kNoSide && (sides_[here.twin].twin != side || sides_[here.twin].door != here.door)) {
      throw Error("the navmesh has a portal whose two sides differ; each must have the other's polygon and door");
    }
  }
}

void Triangulation::add_polygon(const NavMesh& mesh, PolygonId polygon, std::vector<SideId>& side_of_edge) {
  std::vector<OutlineEdge> outline;
  std::uint32_t nav_edge = mesh.polygons[polygon].first_edge;
  for (const NavEdge& edge : mesh.edges_of(polygon)) outline.push_back({widen(mesh.vertices[edge.vertex]), nav_edge++});
  assert(outline.size() >= 3);

  const auto add_side = [&](const OutlineEdge& edge) {
    const auto side = static_cast<SideId>(sides_.size());
    sides_.push_back({.start = narrow(edge.start), .twin = edge.cut});
    (edge.cut == kNoSide ? side_of_edge[edge.nav_edge] : sides_[edge.cut].twin) = side;
  };
  for (std::size_t first = 0; outline.size() > 3; ++first) {
    first = choose_ear(outline, first);
    const std::size_t second = (first + 1) % outline.size();
    add_side(outline[first]);
    add_side(outline[second]);
    outline[first].cut = static_cast<SideId>(sides_.size());
    sides_.push_back({.start = narrow(ear_at(outline, first)[2])});
    outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(second));
  }
  for (const OutlineEdge& edge : outline) add_side(edge);
}

bool Triangulation::is_degenerate(std::uint32_t triangle) const {
  const SideId side = 3 * triangle;
  return exact_side(start(side), start(side + 1), start(side + 2)) <= 0;
}

bool Triangulation::strictly_holds(std::uint32_t triangle, Vec3d point) const {
  for (SideId side = 3 * triangle; triangle_of(side) == triangle; ++side) {
    if (exact_side(start(side), end(side), point) <= 0) return false;
  }
  return true;
}

Vec3d Triangulation::nearest_point(std::uint32_t triangle, Vec3d point) const {
  Vec3d nearest = start(3 * triangle);
  for (SideId side = 3 * triangle; triangle_of(side) == triangle; ++side) {
    const Vec3d on_side = nearest_on_plan_segment(start(side), end(side), point);
    if (plan_distance(on_side, point) < plan_distance(nearest, point)) nearest = on_side;
  }
  return nearest;
}

Location Triangulation::locate(const Anchor& anchor) const {
  assert(anchor.polygon < first_triangle_.size() - 1);
  const Vec3d point = widen(anchor.point);
  const std::uint32_t first = first_triangle_[anchor.polygon];
  const std::uint32_t last = first_triangle_[anchor.polygon + 1];
  for (std::uint32_t triangle = first; triangle < last; ++triangle) {
    if (strictly_holds(triangle, point)) return {triangle, point};
  }

  Location rim{first, point};
  double gap = std::numeric_limits<double>::infinity();
  for (std::uint32_t triangle = first; triangle < last; ++triangle) {
    const Vec3d nearest = nearest_point(triangle, point);
    if (is_degenerate(triangle) || plan_distance(nearest, point) >= gap) continue;
    rim = {triangle, nearest};
    gap = plan_distance(nearest, point);
  }
  const SideId side = 3 * rim.triangle;
  const Vec3d centre = (start(side) + start(side + 1) + start(side + 2)) / 3;
  for (int power = -40; power <= 0; ++power) {
    const Vec3d inside = lerp(rim.point, centre, std::ldexp(1.0, power));
    if (strictly_holds(rim.triangle, inside)) return {rim.triangle, inside};
  }
  return rim;
}

void Triangulation::find_fan(SideId side, OpenDoors doors, Fan& fan) const {
  // Turn clockwise to the boundary, or all the way round.
  SideId first = side;
  bool closed = false;
  while (!closed && across(first, doors) != kNoSide) {
    first = next_side(across(first, doors));
    closed = first == side;
  }
  fan.sides.clear();
  for (SideId at = first; at != kNoSide && (at != first || fan.sides.empty()); at = across(previous_side(at), doors)) {
    fan.sides.push_back(at);
  }

  // A bend can be cut short unless it has over 180 degrees of floor on its inner side. Each triangle spans less than
  // that, so the fan passes 180 degrees, and each full turn after it, exactly when it moves right of its first side.
  const Vec3d vertex = start(first);
  int passes = 0;
  bool degenerate = false;
  for (const SideId at : fan.sides) {
    const bool ends_right = exact_side(vertex, end(first), start(previous_side(at))) < 0;
    if (ends_right && exact_side(vertex, end(first), end(at)) >= 0) ++passes;
    degenerate = degenerate || is_degenerate(triangle_of(at));
  }
  // A closed fan of one turn is open floor. Degenerate triangles spoil the count, and a needless corner does no harm.
  fan.is_corner = degenerate || passes > (closed ? 1 : 0);
}

}  // namespace sensebench::reference
