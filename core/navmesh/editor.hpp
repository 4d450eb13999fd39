#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Divides the edges and polygons of a navmesh, keeping both sides of each portal in step. Polygons keep their ids.
class NavMeshEditor {
 public:
  explicit NavMeshEditor(const NavMesh& mesh);

  PolygonId polygon_count() const { return static_cast<PolygonId>(rings_.size()); }
  const std::vector<NavEdge>& ring(PolygonId polygon) const { return rings_[polygon].edges; }
  /// Where an edge starts. `edge` wraps round.
  Vec3d corner(PolygonId polygon, std::size_t edge) const;
  std::vector<Vec3d> outline(PolygonId polygon) const;
  /// The polygon of the first mesh that this one is a part of.
  PolygonId source(PolygonId polygon) const { return rings_[polygon].source; }

  void set_door(PolygonId polygon, std::size_t edge, DoorId door);
  /// Makes two edges of one, at `point`.
  void split_edge(PolygonId polygon, std::size_t edge, Vec3d point);
  /// Cuts from corner `from` to the later corner `to`. The edges between them go to the new polygon that is returned.
  PolygonId split_polygon(PolygonId polygon, std::size_t from, std::size_t to);

  NavMesh finish() const;

 private:
  struct Ring {
    std::vector<NavEdge> edges;
    PolygonId source = kNoPolygon;
    bool divided = false;
  };
  /// The index of a portal in its neighbour's ring.
  std::size_t twin(PolygonId polygon, std::size_t edge) const;

  const NavMesh* mesh_;
  std::vector<Vec3> vertices_;
  std::vector<Ring> rings_;
};

}  // namespace sensebench
