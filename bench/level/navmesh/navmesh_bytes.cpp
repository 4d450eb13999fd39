#include "bench/level/navmesh/navmesh_bytes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "bench/text/raw_bytes.hpp"

namespace sensebench {
namespace {

using PackedCounts = std::array<std::uint64_t, 4>;

bool has_indices_in_range(const NavMesh& mesh) {
  const auto valid_edge = [&](const NavEdge& edge) {
    return edge.vertex < mesh.vertices.size() &&
           (edge.neighbour == kNoPolygon || edge.neighbour < mesh.polygons.size());
  };
  const auto valid_polygon = [&](const NavPolygon& polygon) {
    return polygon.edge_count >= 3 && std::uint64_t{polygon.first_edge} + polygon.edge_count <= mesh.edges.size() &&
           std::uint64_t{polygon.first_surface} + polygon.surface_count <= mesh.surface.size();
  };
  return std::ranges::all_of(mesh.edges, valid_edge) && std::ranges::all_of(mesh.polygons, valid_polygon);
}

}  // namespace

std::string pack_navmesh(const NavMesh& mesh) {
  std::string bytes(
      raw_bytes(PackedCounts{mesh.vertices.size(), mesh.edges.size(), mesh.polygons.size(), mesh.surface.size()}));
  bytes.append(raw_bytes(mesh.vertices)).append(raw_bytes(mesh.edges));
  return bytes.append(raw_bytes(mesh.polygons)).append(raw_bytes(mesh.surface));
}

std::optional<NavMesh> unpack_navmesh(std::string_view bytes) {
  PackedCounts counts{};
  NavMesh mesh;
  const bool whole = take_raw(bytes, counts) && take_raw(bytes, mesh.vertices, counts[0]) &&
                     take_raw(bytes, mesh.edges, counts[1]) && take_raw(bytes, mesh.polygons, counts[2]) &&
                     take_raw(bytes, mesh.surface, counts[3]);
  if (!whole || !bytes.empty() || !has_indices_in_range(mesh)) return std::nullopt;
  return mesh;
}

}  // namespace sensebench
