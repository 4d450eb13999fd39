#include "bench/draw/plan.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/box_tree.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {

PixelEdges::Spot PixelEdges::spot(Vec3d point) const {
  return {std::round(point.x / step_m_), std::round(point.z / step_m_)};
}

void PixelEdges::add_side(Vec3d from, Vec3d to) {
  const Spot a = spot(from);
  const Spot b = spot(to);
  if (a == b) return;
  const auto entry = counts_.try_emplace(std::minmax(a, b), 0).first;
  entry->second += a < b ? 1 : -1;
  if (entry->second == 0) counts_.erase(entry);
}

void PixelEdges::add_stroke(Vec3d from, Vec3d to) { counts_[std::minmax({spot(from), spot(to)})] = 1; }

std::vector<PlanEdge> PixelEdges::edges() const {
  const auto point = [&](Spot at) { return Vec3d{at[0], 0, at[1]} * step_m_; };
  std::vector<PlanEdge> edges;
  for (const auto& [ends, count] : counts_) {
    const PlanEdge edge{point(count > 0 ? ends.first : ends.second), point(count > 0 ? ends.second : ends.first)};
    edges.insert(edges.end(), static_cast<std::size_t>(std::abs(count)), edge);
  }
  return edges;
}

Box3 with_margin(Box3 box) {
  if (box.empty()) box = grown({Vec3{}, Vec3{}}, 1, 0);
  return grown(box, std::max(box.size().x, box.size().z) / 14, 0);
}

std::vector<PlanEdge> surface_outline(const GroundSurface& surface, const Canvas& canvas) {
  PixelEdges outline(canvas);
  for (const std::array<Vec3, 3>& corners : surface) {
    for (std::size_t i = 0; i < 3; ++i) outline.add_side(widen(corners[i]), widen(corners[(i + 1) % 3]));
  }
  return outline.edges();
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
