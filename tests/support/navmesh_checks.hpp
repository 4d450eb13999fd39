#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <string>

#include "core/navmesh/navmesh.hpp"

namespace sensebench::test {

/// The first of NavMesh's invariants that a polygon breaks, or nothing.
inline std::string broken_invariant(const NavMesh& mesh, PolygonId polygon) {
  const std::span<const NavEdge> edges = mesh.edges_of(polygon);
  const auto corner = [&](std::size_t i) { return widen(mesh.vertices[edges[i % edges.size()].vertex]); };
  double size = 1;
  for (std::size_t i = 0; i < edges.size(); ++i) size = std::max({size, std::abs(corner(i).x), std::abs(corner(i).z)});
  const double rounding = size * 0x1p-22;

  double area = 0;
  double perimeter = 0;
  std::set<std::uint32_t> vertices;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    area += plan_side(corner(0), corner(i), corner(i + 1)) / 2;
    perimeter += plan_distance(corner(i), corner(i + 1));
    if (!vertices.insert(edges[i].vertex).second) return "a vertex comes twice";
    if (plan_distance(corner(i), corner(i + 1)) == 0) return "an edge has no length";
    const double dent = plan_side(corner(i), corner(i + 2), corner(i + 1)) / plan_distance(corner(i), corner(i + 2));
    if (dent > rounding) return "it has a dent of " + std::to_string(dent);
    if (edges[i].neighbour == kNoPolygon) continue;
    const std::span<const NavEdge> others = mesh.edges_of(edges[i].neighbour);
    bool mirrored = false;
    for (std::size_t j = 0; j < others.size(); ++j) {
      mirrored = mirrored || (others[j].vertex == edges[(i + 1) % edges.size()].vertex &&
                              others[(j + 1) % others.size()].vertex == edges[i].vertex &&
                              others[j].neighbour == polygon && others[j].door == edges[i].door);
    }
    if (!mirrored) return "a portal has no twin";
  }
  if (area <= 0) return "it has no area";
  double covered = 0;
  for (const auto& [a, b, c] : mesh.surface_of(polygon)) covered += plan_side(widen(a), widen(b), widen(c)) / 2;
  // Stitching may move an outline by a seam's width.
  if (std::abs(covered - area) > perimeter * std::max(1e-3, 2 * rounding)) {
    return "its surface covers " + std::to_string(covered) + " of " + std::to_string(area);
  }
  return "";
}

inline std::string broken_invariant(const NavMesh& mesh) {
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::string fault = broken_invariant(mesh, polygon);
    if (!fault.empty()) return "polygon " + std::to_string(polygon) + ": " + fault;
  }
  return "";
}

}  // namespace sensebench::test
