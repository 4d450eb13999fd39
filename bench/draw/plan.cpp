#include "bench/draw/plan.hpp"

#include <array>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {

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
