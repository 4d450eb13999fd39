#include "core/hearing/wave/tri_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

/// Ear clipping, short diagonals first: a sweep crosses fewer triangles when there are no slivers.
class Triangulator {
 public:
  Triangulator(const NavMesh& mesh, std::pmr::vector<NavTriangle>& triangles)
      : mesh_(mesh), triangles_(triangles), half_edges_(mesh.edges.size()) {}

  void triangulate(PolygonId polygon) {
    polygon_ = polygon;
    outline_.clear();
    std::uint32_t nav_edge = mesh_.polygons[polygon].first_edge;
    for (const NavEdge& edge : mesh_.edges_of(polygon)) {
      outline_.push_back({plan_of(mesh_.vertices[edge.vertex]), &half_edges_[nav_edge++]});
    }
    while (outline_.size() > 3) {
      std::ranges::rotate(outline_, outline_.begin() + static_cast<std::ptrdiff_t>(best_ear()));
      const TriangleId triangle = clip_first_ear(2);
      outline_[1] = {outline_[0].start, nullptr, edge_of(triangle, 2)};
      outline_.erase(outline_.begin());
      std::ranges::rotate(outline_, outline_.begin() + 1);
    }
    clip_first_ear(3);
  }

  /// The half-edge that each of NavMesh::edges became.
  const std::vector<EdgeId>& half_edges() const { return half_edges_; }

 private:
  /// An edge of the remaining outline: one of the polygon's own, or the diagonal along which an ear was clipped.
  struct OutlineEdge {
    Vec2 start;
    EdgeId* half_edge = nullptr;
    EdgeId cut = kWall;
  };

  Vec2d point(std::size_t index) const { return to_double(outline_[index % outline_.size()].start); }

  /// Whether the triangle of three points in a row has an area, and no other point in it or on it.
  bool can_clip(std::size_t ear) const {
    const std::array corners{point(ear), point(ear + 1), point(ear + 2)};
    for (std::size_t other = ear + 3; other < ear + outline_.size(); ++other) {
      const auto inside = [&](std::uint32_t i) {
        return cross(corners[i] - point(other), corners[after(i)] - point(other)) >= 0;
      };
      if (inside(2) && inside(0) && inside(1)) return false;
    }
    return cross(corners[1] - corners[0], corners[2] - corners[0]) > 0;
  }

  /// If no ear can be clipped, the outline touches itself, and the thinnest ear does the least harm.
  std::size_t best_ear() const {
    constexpr std::size_t kEnoughTries = 6;
    std::pair best{true, std::numeric_limits<double>::infinity()};
    std::size_t best_ear = 0;
    for (std::size_t ear = 0; ear < outline_.size() && (ear < kEnoughTries || best.first); ++ear) {
      const Vec2d cut = point(ear + 2) - point(ear);
      const bool bad = !can_clip(ear);
      const std::pair cost{bad, bad ? std::abs(cross(point(ear + 1) - point(ear), cut)) : dot(cut, cut)};
      if (cost >= best) continue;
      best = cost;
      best_ear = ear;
    }
    return best_ear;
  }

  TriangleId clip_first_ear(std::uint32_t edges) {
    const auto triangle = static_cast<TriangleId>(triangles_.size());
    triangles_.push_back({.vertices = {outline_[0].start, outline_[1].start, outline_[2].start}, .polygon = polygon_});
    for (std::uint32_t i = 0; i < edges; ++i) {
      if (outline_[i].half_edge != nullptr) {
        *outline_[i].half_edge = edge_of(triangle, i);
      } else {
        link_diagonal(edge_of(triangle, i), outline_[i].cut);
        link_diagonal(outline_[i].cut, edge_of(triangle, i));
      }
    }
    return triangle;
  }

  void link_diagonal(EdgeId from, EdgeId to) {
    triangles_[triangle_of(from)].across[vertex_of(from)] = to;
    triangles_[triangle_of(from)].inner[vertex_of(from)] = true;
  }

  const NavMesh& mesh_;
  std::pmr::vector<NavTriangle>& triangles_;
  std::vector<EdgeId> half_edges_;
  PolygonId polygon_ = 0;
  std::vector<OutlineEdge> outline_;
};

}  // namespace

TriMesh::TriMesh(const NavMesh& mesh) {
  triangles_.reserve(mesh.edges.size() - 2 * mesh.polygons.size());
  first_triangle_.reserve(mesh.polygons.size() + 1);
  first_triangle_.push_back(0);
  Triangulator triangulator(mesh, triangles_);
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    triangulator.triangulate(polygon);
    first_triangle_.push_back(static_cast<TriangleId>(triangles_.size()));
  }
  join_polygons(mesh, triangulator.half_edges());
  corners_ = mark_corners(triangles_);
}

void TriMesh::join_polygons(const NavMesh& mesh, const std::vector<EdgeId>& edge_of_nav_edge) {
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const NavEdge& portal = edges[i];
      if (portal.neighbour == kNoPolygon) continue;
      const std::span<const NavEdge> beyond = mesh.edges_of(portal.neighbour);
      const auto back = std::ranges::find_if(beyond, [&](const NavEdge& edge) {
        return edge.neighbour == polygon && edge.vertex == edges[(i + 1) % edges.size()].vertex;
      });
      if (back == beyond.end()) continue;

      const EdgeId here = edge_of_nav_edge[mesh.polygons[polygon].first_edge + i];
      const EdgeId there = edge_of_nav_edge[static_cast<std::size_t>(&*back - mesh.edges.data())];
      triangles_[triangle_of(here)].across[vertex_of(here)] = portal.door == kNoDoor ? there : there + kDoorFlag;
      if (portal.door == kNoDoor) continue;
      door_of_edge_.resize(4 * triangles_.size(), kNoDoor);
      door_of_edge_[there] = portal.door;
    }
  }
}

Location TriMesh::locate(const Anchor& anchor) const {
  const Vec2d point = to_double(plan_of(anchor.point));
  for (TriangleId triangle = first_triangle_[anchor.polygon]; triangle < first_triangle_[anchor.polygon + 1];
       ++triangle) {
    const Vec2d a = to_double(triangles_[triangle].vertices[0]) - point;
    const Vec2d b = to_double(triangles_[triangle].vertices[1]) - point;
    const Vec2d c = to_double(triangles_[triangle].vertices[2]) - point;
    if (std::min({cross(a, b), cross(b, c), cross(c, a)}) > 0) return {triangle, point};
  }
  return locate_on_boundary(anchor.polygon, point);
}

Location TriMesh::locate_on_boundary(PolygonId polygon, Vec2d point) const {
  constexpr double kInset = 0x1p-28;  // Of the way to the centroid: 4 micrometres in a kilometre.
  Location best{first_triangle_[polygon], point};
  double least = std::numeric_limits<double>::infinity();
  for (TriangleId id = first_triangle_[polygon]; id < first_triangle_[polygon + 1]; ++id) {
    const NavTriangle& triangle = triangles_[id];
    if (triangle.twice_area() <= 0) continue;
    const std::array to{to_double(triangle.vertices[0]) - point, to_double(triangle.vertices[1]) - point,
                        to_double(triangle.vertices[2]) - point};
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec2d move = nearest_to_origin(to[i], to[after(i)]);
      if (dot(move, move) >= least) continue;
      least = dot(move, move);
      best = {id, point + move + ((to[0] + to[1] + to[2]) * (1.0 / 3) - move) * kInset};
    }
  }
  return best;
}

std::size_t TriMesh::memory_bytes() const { return heap_bytes(triangles_, corners_, first_triangle_, door_of_edge_); }

}  // namespace sensebench::wave
