#include "core/navmesh/query.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

using SurfaceTriangle = std::array<Vec3, 3>;

/// A point's barycentric coordinates in plan, times twice the triangle's area.
Vec3d corner_weights(const SurfaceTriangle& triangle, Vec3 point) {
  const auto side = [&](Vec3 a, Vec3 b) { return plan_side(widen(a), widen(b), widen(point)); };
  return {side(triangle[1], triangle[2]), side(triangle[2], triangle[0]), side(triangle[0], triangle[1])};
}

/// Null if the point is off the surface.
const SurfaceTriangle* triangle_under(std::span<const SurfaceTriangle> surface, Vec3 point) {
  const auto found = std::ranges::find_if(surface, [&](const SurfaceTriangle& triangle) {
    const auto [u, v, w] = corner_weights(triangle, point);
    return std::min({u, v, w}) >= 0 && u + v + w > 0;
  });
  return found == surface.end() ? nullptr : &*found;
}

float rim_height(std::span<const SurfaceTriangle> surface, Vec3d point) {
  double least = std::numeric_limits<double>::infinity();
  double height = point.y;
  for (const SurfaceTriangle& triangle : surface) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3d nearest = nearest_in_plan(widen(triangle[i]), widen(triangle[(i + 1) % 3]), point);
      const double gap = length_squared(in_plan(nearest - point));
      if (gap < least) {
        least = gap;
        height = nearest.y;
      }
    }
  }
  return narrow(height);
}

}  // namespace

float height_at(const NavMesh& mesh, PolygonId polygon, Vec3 point) {
  const std::span<const SurfaceTriangle> surface = mesh.surface_of(polygon);
  if (surface.empty()) return mesh.vertices[mesh.edges_of(polygon).front().vertex].y;
  const SurfaceTriangle* under = triangle_under(surface, point);
  if (under == nullptr) return rim_height(surface, widen(point));
  const auto [u, v, w] = corner_weights(*under, point);
  return narrow((u * widen((*under)[0].y) + v * widen((*under)[1].y) + w * widen((*under)[2].y)) / (u + v + w));
}

Slope slope_along(const NavMesh& mesh, PolygonId polygon, Vec3 from, Vec3 to) {
  const std::span<const SurfaceTriangle> surface = mesh.surface_of(polygon);
  const auto level = [&](double share) {
    return Slope{.y_at_origin = widen(height_at(mesh, polygon, from)), .share = share};
  };
  if (surface.empty() || (from.x == to.x && from.z == to.z)) return level(1);
  const SurfaceTriangle* under = triangle_under(surface, from);
  if (under == nullptr) return level(0);
  const Vec3d corner = widen((*under)[0]);
  const Vec3d normal = cross(widen((*under)[1]) - corner, widen((*under)[2]) - corner);
  // Rounding may put a point just outside the triangle, where a sliver's steep plane would be far off the surface.
  constexpr double kSteepest = 10;
  if (std::abs(normal.x) + std::abs(normal.z) >= kSteepest * std::abs(normal.y)) return level(0);

  Slope slope{.per_x = -normal.x / normal.y, .per_z = -normal.z / normal.y, .share = 1};
  slope.y_at_origin = corner.y - slope.per_x * corner.x - slope.per_z * corner.z;
  const Vec3d start = corner_weights(*under, from);
  const Vec3d end = corner_weights(*under, to);
  for (int axis = 0; axis < 3; ++axis) {
    if (end[axis] < 0) slope.share = std::min(slope.share, start[axis] / (start[axis] - end[axis]));
  }
  return slope;
}

bool covers_in_plan(const NavMesh& mesh, PolygonId polygon, Vec3 point) {
  const std::span<const NavEdge> edges = mesh.edges_of(polygon);
  Vec3d from = widen(mesh.vertices[edges.back().vertex]);
  for (const NavEdge& edge : edges) {
    const Vec3d to = widen(mesh.vertices[edge.vertex]);
    if (plan_side(from, to, widen(point)) < 0) return false;
    from = to;
  }
  return true;
}

double plan_area(const NavMesh& mesh, PolygonId polygon) {
  const std::span<const NavEdge> edges = mesh.edges_of(polygon);
  const auto corner = [&](std::size_t i) { return widen(mesh.vertices[edges[i].vertex]); };
  double twice = 0;
  for (std::size_t i = 2; i < edges.size(); ++i) twice += plan_side(corner(0), corner(i - 1), corner(i));
  return twice / 2;
}

Vec3 centre_of(const NavMesh& mesh, PolygonId polygon) {
  Vec3d sum;
  for (const NavEdge& edge : mesh.edges_of(polygon)) sum = sum + widen(mesh.vertices[edge.vertex]);
  Vec3 centre = narrow(sum / static_cast<double>(mesh.polygons[polygon].edge_count));
  centre.y = height_at(mesh, polygon, centre);
  return centre;
}

std::vector<Box3> polygon_bounds(const NavMesh& mesh) {
  std::vector<Box3> boxes(mesh.polygons.size());
  for (PolygonId polygon = 0; polygon < boxes.size(); ++polygon) {
    for (const NavEdge& edge : mesh.edges_of(polygon)) boxes[polygon].add(mesh.vertices[edge.vertex]);
    for (const std::array<Vec3, 3>& triangle : mesh.surface_of(polygon)) {
      for (const Vec3 corner : triangle) boxes[polygon].add(corner);
    }
  }
  return boxes;
}

Islands find_islands(const NavMesh& mesh) {
  constexpr std::uint32_t kUnvisited = std::numeric_limits<std::uint32_t>::max();
  Islands islands{.of_polygon = std::vector(mesh.polygons.size(), kUnvisited)};
  std::vector<PolygonId> pending;
  for (PolygonId seed = 0; seed < mesh.polygons.size(); ++seed) {
    if (islands.of_polygon[seed] != kUnvisited) continue;
    const auto island = static_cast<std::uint32_t>(islands.area_m2.size());
    islands.area_m2.push_back(0);
    islands.of_polygon[seed] = island;
    pending.push_back(seed);
    while (!pending.empty()) {
      const PolygonId polygon = pending.back();
      pending.pop_back();
      islands.area_m2.back() += plan_area(mesh, polygon);
      for (const NavEdge& edge : mesh.edges_of(polygon)) {
        if (edge.neighbour == kNoPolygon || islands.of_polygon[edge.neighbour] != kUnvisited) continue;
        islands.of_polygon[edge.neighbour] = island;
        pending.push_back(edge.neighbour);
      }
    }
  }
  return islands;
}

}  // namespace sensebench
