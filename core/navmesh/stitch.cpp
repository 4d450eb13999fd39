#include "core/navmesh/stitch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "core/geometry/box_tree.hpp"
#include "core/navmesh/editor.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

struct LooseEdge {
  std::uint32_t from = 0;  ///< Into NavMesh::vertices, as is `to`.
  std::uint32_t to = 0;
  std::uint32_t index = 0;  ///< Into NavMesh::edges.
  PolygonId polygon = kNoPolygon;
};

std::vector<LooseEdge> loose_edges(const NavMesh& mesh) {
  std::vector<LooseEdge> loose;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::uint32_t i = 0; i < edges.size(); ++i) {
      if (edges[i].neighbour != kNoPolygon) continue;
      loose.push_back(
          {edges[i].vertex, edges[(i + 1) % edges.size()].vertex, mesh.polygons[polygon].first_edge + i, polygon});
    }
  }
  return loose;
}

/// Makes a portal of each two edges that run between the same vertices in opposite directions.
void join_twin_edges(NavMesh& mesh) {
  std::vector<LooseEdge> loose = loose_edges(mesh);
  std::ranges::sort(loose, {}, [](const LooseEdge& edge) { return std::tuple(edge.from, edge.to, edge.index); });
  const auto ends = [](const LooseEdge& edge) { return std::pair(edge.from, edge.to); };
  for (const LooseEdge& edge : loose) {
    if (edge.from >= edge.to) continue;
    for (const LooseEdge& twin : std::ranges::equal_range(loose, std::pair(edge.to, edge.from), {}, ends)) {
      if (twin.polygon == edge.polygon || mesh.edges[twin.index].neighbour != kNoPolygon) continue;
      mesh.edges[edge.index].neighbour = twin.polygon;
      mesh.edges[twin.index].neighbour = edge.polygon;
      break;
    }
  }
}

/// Turns edges that touch along a stretch into twins, by merging the ends that coincide and splitting at the others.
class SeamCloser {
 public:
  SeamCloser(const NavMesh& mesh, std::span<const float> max_step_m)
      : mesh_(&mesh), max_step_m_(max_step_m), merged_into_(mesh.vertices.size()), splits_(mesh.edges.size()) {
    std::iota(merged_into_.begin(), merged_into_.end(), 0U);
  }

  void close_if_touching(const LooseEdge& one, const LooseEdge& other) {
    const Vec3d origin = at(one.from);
    const Vec3d along = normalized(in_plan(at(one.to) - origin));
    const auto reach = [&](std::uint32_t vertex) { return dot(at(vertex) - origin, along); };
    const std::uint32_t start = reach(other.to) > 0 ? other.to : one.from;
    const std::uint32_t end = reach(other.from) < reach(one.to) ? other.from : one.to;
    const double width = seam_width_at(mesh_->vertices[start]);
    if (reach(end) - reach(start) <= width) return;

    const float max_step = std::min(max_step_m_[one.polygon], max_step_m_[other.polygon]);
    for (const Vec3d point : {at(start), at(end), lerp(at(start), at(end), 0.5)}) {
      if (gap(one, point) > width || gap(other, point) > width) return;
      const float step =
          height_at(*mesh_, one.polygon, narrow(point)) - height_at(*mesh_, other.polygon, narrow(point));
      if (std::abs(step) > max_step) return;
    }
    for (const std::uint32_t vertex : {start, end}) {
      add_to_edge(one, vertex);
      add_to_edge(other, vertex);
    }
  }

  NavMesh result() {
    NavMesh closed{.vertices = mesh_->vertices};
    std::vector<std::uint32_t> ring;
    for (PolygonId polygon = 0; polygon < mesh_->polygons.size(); ++polygon) {
      ring.clear();
      const auto add = [&](std::uint32_t vertex) {
        if (std::ranges::find(ring, root(vertex)) == ring.end()) ring.push_back(root(vertex));
      };
      const NavPolygon& source = mesh_->polygons[polygon];
      for (std::uint32_t edge = source.first_edge; edge < source.first_edge + source.edge_count; ++edge) {
        const std::uint32_t from = mesh_->edges[edge].vertex;
        add(from);
        std::ranges::sort(splits_[edge], {}, [&](std::uint32_t vertex) { return plan_distance(at(from), at(vertex)); });
        std::ranges::for_each(splits_[edge], add);
      }
      std::vector<Vec3d> outline;
      for (const std::uint32_t vertex : ring) outline.push_back(at(vertex));
      if (signed_plan_area(outline) <= 0) continue;
      for (const std::uint32_t vertex : ring) closed.edges.push_back({vertex});
      for (const std::array<Vec3, 3>& triangle : mesh_->surface_of(polygon)) closed.surface.push_back(triangle);
      closed.close_polygon();
    }
    return closed;
  }

 private:
  Vec3d at(std::uint32_t vertex) const { return widen(mesh_->vertices[vertex]); }
  double gap(const LooseEdge& edge, Vec3d point) const {
    return plan_distance(nearest_in_plan(at(edge.from), at(edge.to), point), point);
  }

  std::uint32_t root(std::uint32_t vertex) {
    while (merged_into_[vertex] != vertex) vertex = merged_into_[vertex] = merged_into_[merged_into_[vertex]];
    return vertex;
  }
  bool merge_if_close(std::uint32_t a, std::uint32_t b) {
    if (plan_distance(at(a), at(b)) > seam_width_at(mesh_->vertices[a])) return false;
    const std::uint32_t root_a = root(a);
    const std::uint32_t root_b = root(b);
    merged_into_[std::max(root_a, root_b)] = std::min(root_a, root_b);
    return true;
  }
  void add_to_edge(const LooseEdge& edge, std::uint32_t vertex) {
    if (vertex == edge.from || vertex == edge.to) return;
    if (merge_if_close(edge.from, vertex) || merge_if_close(edge.to, vertex)) return;
    std::vector<std::uint32_t>& splits = splits_[edge.index];
    for (const std::uint32_t split : splits) {
      if (merge_if_close(split, vertex)) return;
    }
    splits.push_back(vertex);
  }

  const NavMesh* mesh_;
  std::span<const float> max_step_m_;
  std::vector<std::uint32_t> merged_into_;          ///< A union-find forest of the vertices.
  std::vector<std::vector<std::uint32_t>> splits_;  ///< For each edge, the vertices to put into it.
};

NavMesh close_seams(const NavMesh& mesh, std::span<const float> max_step_m) {
  const std::vector<LooseEdge> loose = loose_edges(mesh);
  std::vector<Box3> boxes;
  for (const LooseEdge& edge : loose) {
    Box3 box = bounds_of(std::array{mesh.vertices[edge.from], mesh.vertices[edge.to]});
    box.min.y = box.max.y = 0;  // An outline may be far above or below its surface.
    boxes.push_back(grown(box, narrow(seam_width_at(box.min)), 0));
  }
  const BoxTree tree(boxes);
  SeamCloser closer(mesh, max_step_m);
  for (std::uint32_t one = 0; one < loose.size(); ++one) {
    tree.for_each(boxes[one], [&](std::uint32_t other) {
      if (loose[one].polygon < loose[other].polygon) closer.close_if_touching(loose[one], loose[other]);
    });
  }
  return closer.result();
}

/// A seam may dent an edge by its width. Cuts from the first dent to the corner that lies most squarely across from it.
bool cut_at_dent(NavMeshEditor& editor, PolygonId polygon) {
  const std::vector<Vec3d> outline = editor.outline(polygon);
  const std::size_t count = outline.size();
  for (std::size_t dent = 0; dent < count; ++dent) {
    const Vec3d before = outline[(dent + count - 1) % count];
    const Vec3d here = outline[dent];
    const Vec3d after = outline[(dent + 1) % count];
    const double rounding = std::max(rounding_at(narrow(before)), rounding_at(narrow(after)));
    if (plan_side(before, after, here) <= rounding * plan_distance(before, after)) continue;
    std::size_t across = dent;
    double best = 0;
    for (std::size_t step = 2; step + 1 < count; ++step) {
      const Vec3d corner = outline[(dent + step) % count];
      const double squareness =
          std::min(plan_side(before, here, corner), plan_side(here, after, corner)) / plan_distance(here, corner);
      if (squareness > best) {
        best = squareness;
        across = (dent + step) % count;
      }
    }
    if (across == dent) continue;
    editor.split_polygon(polygon, std::min(dent, across), std::max(dent, across));
    return true;
  }
  return false;
}

}  // namespace

NavMesh stitch_polygons(NavMesh loose, std::span<const float> max_step_m) {
  join_twin_edges(loose);
  NavMesh closed = close_seams(loose, max_step_m);
  join_twin_edges(closed);
  NavMeshEditor editor(closed);
  for (PolygonId polygon = 0; polygon < editor.polygon_count();) {
    if (!cut_at_dent(editor, polygon)) ++polygon;
  }
  return editor.finish();
}

}  // namespace sensebench
