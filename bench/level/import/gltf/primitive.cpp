#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/gltf/document.hpp"

namespace sensebench::gltf {
namespace {

/// Where in a primitive's list of indices a triangle's corners are.
std::array<std::size_t, 3> corner_slots(int mode, std::size_t triangle) {
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, triangle + 1, triangle + 2};
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
  return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
}

/// Many primitives may share one large accessor, so each takes only its own vertices from it.
std::vector<std::uint32_t> gather_used_vertices(const Accessor& positions, RawLevel& mesh) {
  std::vector<std::uint32_t> used;
  for (const Triangle& triangle : mesh.triangles)
    used.insert(used.end(), triangle.corners.begin(), triangle.corners.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (const std::uint32_t vertex : used) mesh.vertices.push_back(positions.vector(vertex));
  if (used.size() == positions.size()) return used;
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle.corners) {
      corner = static_cast<std::uint32_t>(std::ranges::lower_bound(used, corner) - used.begin());
    }
  }
  return used;
}

}  // namespace

RawLevel read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                        std::vector<std::uint32_t>* sources) {
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES) return {.lines_and_points = 1};
  if (primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
    refuse(fmt::format("a primitive has the unknown mode {}", primitive.mode));
  if (primitive.extensions.contains(kDraco)) return read_draco_primitive(model, primitive.extensions.at(kDraco));
  if (!primitive.attributes.contains("POSITION")) return {};

  const Accessor positions(model, primitive.attributes.at("POSITION"), 3);
  std::optional<Accessor> indices;
  if (primitive.indices >= 0) indices.emplace(model, primitive.indices, 1);
  const std::size_t slots = indices ? indices->size() : positions.size();
  const bool list = primitive.mode == TINYGLTF_MODE_TRIANGLES;
  if (list && slots % 3 != 0) refuse(fmt::format("a list of triangles has {} corners", slots));
  const std::size_t triangles = list ? slots / 3 : std::max<std::size_t>(slots, 2) - 2;
  require_level_fits(triangles);

  const auto vertex = [&](std::size_t slot) {
    const double index = indices ? indices->number(slot) : static_cast<double>(slot);
    if (index >= 0 && index < static_cast<double>(positions.size())) return static_cast<std::uint32_t>(index);
    refuse(fmt::format("accessor {} names vertex {}, but there are {}", primitive.indices, index, positions.size()));
  };
  RawLevel mesh;
  for (std::size_t triangle = 0; triangle < triangles; ++triangle) {
    const auto [a, b, c] = corner_slots(primitive.mode, triangle);
    mesh.triangles.push_back({{vertex(a), vertex(b), vertex(c)}});
  }
  std::vector<std::uint32_t> used = gather_used_vertices(positions, mesh);
  if (sources != nullptr) *sources = std::move(used);
  return mesh;
}

}  // namespace sensebench::gltf
