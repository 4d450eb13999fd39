#include "bench/draw/plan.hpp"

#include <array>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {

std::vector<PlanEdge> cut_level(const Level& level, const GroupMask& groups, double height_m, const Box3& view) {
  std::vector<PlanEdge> edges;
  for (const Triangle& triangle : level.triangles) {
    if (!groups[triangle.group]) continue;
    const std::array<Vec3, 3> corners = level.corners(triangle);
    const Box3 box = bounds_of(corners);
    if (widen(box.min.y) > height_m || widen(box.max.y) <= height_m || !box.overlaps(view)) continue;
    // From the side that rises through the plane to the one that falls, so that neighbours join end to start.
    PlanEdge& edge = edges.emplace_back();
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3d a = widen(corners[i]);
      const Vec3d b = widen(corners[(i + 1) % 3]);
      if ((a.y > height_m) == (b.y > height_m)) continue;
      (b.y > height_m ? edge.from : edge.to) = lerp(a, b, (height_m - a.y) / (b.y - a.y));
    }
  }
  return edges;
}

std::vector<PlanEdge> navmesh_outline(const NavMesh& mesh, const Box3& box) {
  std::vector<bool> shown(mesh.polygons.size());
  for (PolygonId polygon = 0; polygon < shown.size(); ++polygon) {
    Box3 bounds;
    for (const NavEdge& edge : mesh.edges_of(polygon)) bounds.add(mesh.vertices[edge.vertex]);
    shown[polygon] = bounds.overlaps(box);
  }
  return navmesh_outline(mesh, shown);
}

std::vector<PlanEdge> navmesh_outline(const NavMesh& mesh, const std::vector<bool>& shown) {
  std::vector<PlanEdge> outline;
  for (PolygonId polygon = 0; polygon < shown.size(); ++polygon) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::size_t i = 0; shown[polygon] && i < edges.size(); ++i) {
      if (edges[i].neighbour != kNoPolygon && shown[edges[i].neighbour]) continue;
      outline.push_back(
          {widen(mesh.vertices[edges[i].vertex]), widen(mesh.vertices[edges[(i + 1) % edges.size()].vertex])});
    }
  }
  return outline;
}

}  // namespace sensebench
