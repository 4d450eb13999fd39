#include "core/navmesh/editor.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {

NavMeshEditor::NavMeshEditor(const NavMesh& mesh) : mesh_(&mesh), vertices_(mesh.vertices) {
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    rings_.push_back({.edges = {edges.begin(), edges.end()}, .source = polygon});
  }
}

Vec3d NavMeshEditor::corner(PolygonId polygon, std::size_t edge) const {
  return widen(vertices_[ring(polygon)[edge % ring(polygon).size()].vertex]);
}

std::vector<Vec3d> NavMeshEditor::outline(PolygonId polygon) const {
  std::vector<Vec3d> corners;
  for (const NavEdge& edge : ring(polygon)) corners.push_back(widen(vertices_[edge.vertex]));
  return corners;
}

std::size_t NavMeshEditor::twin(PolygonId polygon, std::size_t edge) const {
  const std::vector<NavEdge>& other = ring(ring(polygon)[edge].neighbour);
  const std::uint32_t end = ring(polygon)[(edge + 1) % ring(polygon).size()].vertex;
  const auto found = std::ranges::find(other, end, &NavEdge::vertex);
  assert(found != other.end());
  return static_cast<std::size_t>(found - other.begin());
}

void NavMeshEditor::set_door(PolygonId polygon, std::size_t edge, DoorId door) {
  NavEdge& portal = rings_[polygon].edges[edge];
  portal.door = door;
  rings_[portal.neighbour].edges[twin(polygon, edge)].door = door;
}

void NavMeshEditor::split_edge(PolygonId polygon, std::size_t edge, Vec3d point) {
  const auto vertex = static_cast<std::uint32_t>(vertices_.size());
  vertices_.push_back(narrow(point));
  const auto insert_after = [vertex](std::vector<NavEdge>& edges, std::size_t at) {
    const NavEdge half{vertex, edges[at].neighbour, edges[at].door};
    edges.insert(edges.begin() + static_cast<std::ptrdiff_t>(at + 1), half);
  };
  const PolygonId neighbour = ring(polygon)[edge].neighbour;
  if (neighbour != kNoPolygon) insert_after(rings_[neighbour].edges, twin(polygon, edge));
  insert_after(rings_[polygon].edges, edge);
}

PolygonId NavMeshEditor::split_polygon(PolygonId polygon, std::size_t from, std::size_t to) {
  const PolygonId added = polygon_count();
  std::vector<NavEdge>& edges = rings_[polygon].edges;
  Ring part{.source = source(polygon), .divided = true};
  for (std::size_t edge = from; edge < to; ++edge) {
    if (edges[edge].neighbour != kNoPolygon) rings_[edges[edge].neighbour].edges[twin(polygon, edge)].neighbour = added;
    part.edges.push_back(edges[edge]);
  }
  part.edges.push_back({edges[to].vertex, polygon});
  edges[from] = {edges[from].vertex, added};
  edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(from + 1), edges.begin() + static_cast<std::ptrdiff_t>(to));
  rings_[polygon].divided = true;
  rings_.push_back(std::move(part));
  return added;
}

NavMesh NavMeshEditor::finish() const {
  NavMesh mesh{.vertices = vertices_};
  for (PolygonId polygon = 0; polygon < polygon_count(); ++polygon) {
    const std::size_t first_surface = mesh.surface.size();
    const std::span<const std::array<Vec3, 3>> surface = mesh_->surface_of(source(polygon));
    if (rings_[polygon].divided) {
      const std::vector<Vec3d> corners = outline(polygon);
      for (const std::array<Vec3, 3>& triangle : surface) add_fan(clip_in_plan(triangle, corners), mesh.surface);
      if (mesh.surface.size() == first_surface) add_fan(corners, mesh.surface);
    } else {
      mesh.surface.insert(mesh.surface.end(), surface.begin(), surface.end());
    }
    mesh.edges.insert(mesh.edges.end(), ring(polygon).begin(), ring(polygon).end());
    mesh.close_polygon();
  }
  return mesh;
}

}  // namespace sensebench
