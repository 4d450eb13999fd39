#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench::test {

/// A navmesh drawn polygon by polygon, exactly as given. Polygons are joined where they have an edge in common.
class FloorPlan {
 public:
  /// The outline runs anticlockwise seen from above: along +z first, then +x. Its portals get the `door`.
  PolygonId add(const std::vector<Vec3>& outline, DoorId door = kNoDoor) {
    std::vector<std::uint32_t> indices;
    for (const Vec3 point : outline) {
      const auto [known, is_new] = vertex_at_.try_emplace({point.x, point.y, point.z}, count(mesh_.vertices));
      if (is_new) mesh_.vertices.push_back(point);
      indices.push_back(known->second);
    }
    const PolygonId polygon = count(mesh_.polygons);
    mesh_.polygons.push_back({.first_edge = count(mesh_.edges), .edge_count = count(outline)});
    for (std::uint32_t i = 0; i < indices.size(); ++i) {
      const std::uint32_t end = indices[(i + 1) % indices.size()];
      NavEdge edge{.vertex = indices[i], .door = door};
      if (const auto other = edge_between_.find({end, edge.vertex}); other != edge_between_.end()) {
        NavEdge& twin = mesh_.edges[other->second.second];
        edge.neighbour = other->second.first;
        twin.neighbour = polygon;
        edge.door = twin.door = std::min(door, twin.door);
      }
      edge_between_[{edge.vertex, end}] = {polygon, count(mesh_.edges)};
      mesh_.edges.push_back(edge);
    }
    return polygon;
  }

  /// The square of 1 m whose least corner is (x, z).
  PolygonId add_square(float x, float z, DoorId door = kNoDoor) {
    return add({{x, 0, z}, {x, 0, z + 1}, {x + 1, 0, z + 1}, {x + 1, 0, z}}, door);
  }

  NavMesh& mesh() { return mesh_; }

 private:
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  template <typename T>
  static std::uint32_t count(const std::vector<T>& items) {
    return static_cast<std::uint32_t>(items.size());
  }

  NavMesh mesh_;
  std::map<std::tuple<float, float, float>, std::uint32_t> vertex_at_;
  std::map<Pair, Pair> edge_between_;  ///< From two vertices to a polygon and its edge.
};

}  // namespace sensebench::test
