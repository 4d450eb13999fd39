#include "core/navmesh/query.hpp"

#include <algorithm>
#include <limits>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

float rim_height(std::span<const std::array<Vec3, 3>> surface, Vec3d point) {
  double least = std::numeric_limits<double>::infinity();
  double height = point.y;
  for (const std::array<Vec3, 3>& triangle : surface) {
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

PolygonSurface::PolygonSurface(const NavMesh& mesh, PolygonId polygon) : surface_(mesh.surface_of(polygon)) {
  level_y_ = surface_.empty() ? mesh.vertices[mesh.edges_of(polygon).front().vertex].y : surface_[0][0].y;
  const auto is_level = [y = level_y_](const auto& t) { return t[0].y == y && t[1].y == y && t[2].y == y; };
  if (std::ranges::all_of(surface_, is_level)) surface_ = {};
}

float PolygonSurface::height_on_slope(Vec3 point) {
  const Vec3d p = widen(point);
  for (std::size_t tries = surface_.size(); tries > 0; --tries) {
    const Vec3d a = widen(surface_[triangle_][0]);
    const Vec3d b = widen(surface_[triangle_][1]);
    const Vec3d c = widen(surface_[triangle_][2]);
    const double u = plan_side(b, c, p);
    const double v = plan_side(c, a, p);
    const double w = plan_side(a, b, p);
    if (std::min({u, v, w}) >= 0 && u + v + w > 0) return narrow((u * a.y + v * b.y + w * c.y) / (u + v + w));
    if (++triangle_ == surface_.size()) triangle_ = 0;
  }
  return rim_height(surface_, p);
}

float height_at(const NavMesh& mesh, PolygonId polygon, Vec3 point) {
  return PolygonSurface(mesh, polygon).height_at(point);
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
