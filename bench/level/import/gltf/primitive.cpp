#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/gltf/document.hpp"

namespace sensebench::gltf {
namespace {

/// The values of `mode`. Those below are points and lines.
constexpr int kTriangles = 4;
constexpr int kTriangleStrip = 5;
constexpr int kTriangleFan = 6;

/// Where in a primitive's list of indices a triangle's corners are.
std::array<std::size_t, 3> corner_slots(int mode, std::size_t triangle) {
  if (mode == kTriangleFan) return {0, triangle + 1, triangle + 2};
  if (mode == kTriangleStrip) return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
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

RawLevel read_primitive(const Document& document, const json& primitive, std::vector<std::uint32_t>* sources) {
  if (!primitive.contains("attributes")) return {};
  const int mode = primitive.value("mode", kTriangles);
  if (mode < kTriangles) return {.lines_and_points = 1};
  if (mode > kTriangleFan) refuse(fmt::format("a primitive has the unknown mode {}", mode));
  if (const json& draco = member(primitive, "extensions", kDraco); draco.is_object())
    return read_draco_primitive(document, draco);
  if (!primitive["attributes"].contains("POSITION")) return {};

  const Accessor positions(document, primitive["attributes"]["POSITION"], 3);
  const int index_accessor = primitive.value("indices", -1);
  std::optional<Accessor> indices;
  if (index_accessor >= 0) indices.emplace(document, index_accessor, 1);
  const std::size_t slots = indices ? indices->size() : positions.size();
  const bool list = mode == kTriangles;
  if (list && slots % 3 != 0) refuse(fmt::format("a list of triangles has {} corners", slots));
  const std::size_t triangles = list ? slots / 3 : std::max<std::size_t>(slots, 2) - 2;
  require_level_fits(triangles);

  const auto vertex = [&](std::size_t slot) {
    const double index = indices ? indices->number(slot) : static_cast<double>(slot);
    if (index >= 0 && index < static_cast<double>(positions.size())) return static_cast<std::uint32_t>(index);
    refuse(fmt::format("accessor {} names vertex {}, but there are {}", index_accessor, index, positions.size()));
  };
  RawLevel mesh;
  for (std::size_t triangle = 0; triangle < triangles; ++triangle) {
    const auto [a, b, c] = corner_slots(mode, triangle);
    mesh.triangles.push_back({{vertex(a), vertex(b), vertex(c)}});
  }
  std::vector<std::uint32_t> used = gather_used_vertices(positions, mesh);
  if (sources != nullptr) *sources = std::move(used);
  return mesh;
}

}  // namespace sensebench::gltf
