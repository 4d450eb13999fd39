#include "bench/level/navmesh/navmesh_bytes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace sensebench {
namespace {

using PackedCounts = std::array<std::uint64_t, 4>;

template <typename Mesh, typename Visit>
void for_each_navmesh_array(Mesh& mesh, const Visit& visit) {
  visit(0U, mesh.vertices);
  visit(1U, mesh.edges);
  visit(2U, mesh.polygons);
  visit(3U, mesh.surface);
}

bool has_indices_in_range(const NavMesh& mesh) {
  const auto sound_edge = [&](const NavEdge& edge) {
    return edge.vertex < mesh.vertices.size() &&
           (edge.neighbour == kNoPolygon || edge.neighbour < mesh.polygons.size());
  };
  const auto sound_polygon = [&](const NavPolygon& polygon) {
    return polygon.edge_count >= 3 && std::uint64_t{polygon.first_edge} + polygon.edge_count <= mesh.edges.size() &&
           std::uint64_t{polygon.first_surface} + polygon.surface_count <= mesh.surface.size();
  };
  return std::ranges::all_of(mesh.edges, sound_edge) && std::ranges::all_of(mesh.polygons, sound_polygon);
}

}  // namespace

std::string pack_navmesh(const NavMesh& mesh) {
  PackedCounts counts{};
  std::string bytes(sizeof counts, '\0');
  for_each_navmesh_array(mesh, [&]<typename T>(std::size_t index, const std::vector<T>& array) {
    counts[index] = array.size();
    const std::size_t at = bytes.size();
    bytes.resize(at + array.size() * sizeof(T));
    if (!array.empty()) std::memcpy(&bytes[at], array.data(), array.size() * sizeof(T));
  });
  std::memcpy(bytes.data(), counts.data(), sizeof counts);
  return bytes;
}

std::optional<NavMesh> unpack_navmesh(std::string_view bytes) {
  PackedCounts counts{};
  if (bytes.size() < sizeof counts) return std::nullopt;
  std::memcpy(counts.data(), bytes.data(), sizeof counts);
  bytes.remove_prefix(sizeof counts);

  NavMesh mesh;
  bool whole = true;
  for_each_navmesh_array(mesh, [&]<typename T>(std::size_t index, std::vector<T>& array) {
    whole = whole && counts[index] <= bytes.size() / sizeof(T);
    if (!whole || counts[index] == 0) return;
    array.resize(counts[index]);
    bytes.copy(reinterpret_cast<char*>(array.data()), array.size() * sizeof(T));
    bytes.remove_prefix(array.size() * sizeof(T));
  });
  if (!whole || !bytes.empty() || !has_indices_in_range(mesh)) return std::nullopt;
  return mesh;
}

}  // namespace sensebench
