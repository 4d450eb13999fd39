#include "bench/input/raw_level.hpp"

#include <cmath>

#include <fmt/format.h>

#include "bench/input/limits.hpp"
#include "bench/input/text.hpp"
#include "bench/input/triangulate.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

void require_level_count(std::size_t count, std::size_t limit, std::string_view things) {
  if (count <= limit) return;
  throw Error(fmt::format("the level has more than {} {}, the limit; export its collision mesh, or a part of it", limit,
                          things));
}

}  // namespace

void require_level_fits(std::size_t triangles, std::size_t vertices) {
  require_level_count(triangles, kMaxLevelTriangles, "triangles");
  require_level_count(vertices, kMaxLevelVertices, "vertices");
}

void RawLevelBuilder::group(std::string_view name, std::string_view material) {
  name = name.substr(0, kMaxGroupNameBytes);
  material = material.substr(0, kMaxGroupNameBytes);
  const auto [entry, added] =
      groups_.try_emplace({std::string(name), std::string(material)}, static_cast<std::uint32_t>(groups_.size()));
  group_ = entry->second;
  if (!added) return;
  require_level_count(groups_.size(), kMaxLevelGroups, "groups");
  // The cut may have split a character.
  level_.groups.push_back({.name = decode_text(name), .material = decode_text(material)});
}

void RawLevelBuilder::vertex(Vec3d position) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(position[axis]) <= kMaxFileCoordinate) continue;
    throw Error(fmt::format("a vertex is at ({:g}, {:g}, {:g}), which is no place in a level; repair or delete it",
                            position.x, position.y, position.z));
  }
  require_level_fits(0, level_.vertices.size() + 1);
  level_.vertices.push_back(position);
}

void RawLevelBuilder::face(std::span<const std::uint32_t> corners) {
  if (corners.size() > kMaxFaceCorners) {
    throw Error(fmt::format("a face has more than {} corners, the limit; triangulate it on export", kMaxFaceCorners));
  }
  face_work_ += static_cast<double>(corners.size() * corners.size());
  if (face_work_ > kMaxFaceWork) throw Error("too many faces have thousands of corners; triangulate them on export");
  require_level_fits(level_.triangles.size() + corners.size() - 2);
  triangulate_face(level_.vertices, corners, group_, level_.triangles);
}

void RawLevelBuilder::instance(const RawLevel& mesh, const Affine& placement) {
  require_level_fits(level_.triangles.size() + mesh.triangles.size());
  const auto first = static_cast<std::uint32_t>(level_.vertices.size());
  for (const Vec3d position : mesh.vertices) vertex(placement.point(position));
  const bool mirrored = placement.mirrors();
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    level_.triangles.push_back({{first + a, first + (mirrored ? c : b), first + (mirrored ? b : c)}, group_});
  }
}

}  // namespace sensebench
