#include "bench/level/import/raw_level.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/import/triangulate.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

void require_level_count(std::size_t count, std::size_t limit, std::string_view things) {
  if (count <= limit) return;
  throw Error(fmt::format("the level has more than {} {}, the limit; export its collision mesh, or a part of it", limit,
                          things));
}

/// The cut may split a character, so what is left is decoded again.
std::string bounded_name(std::string_view name) {
  return name.size() > kMaxGroupNameBytes ? decode_text(name.substr(0, kMaxGroupNameBytes)) : std::string(name);
}

}  // namespace

void require_level_fits(std::size_t triangles, std::size_t vertices) {
  require_level_count(triangles, kMaxLevelTriangles, "triangles");
  require_level_count(vertices, kMaxLevelVertices, "vertices");
}

bool nearly_equal(const Affine& a, const Affine& b) {
  constexpr double kEpsilon = 1e-5;
  const double size = std::max({length(a.x), length(a.y), length(a.z)});
  return std::max({distance(a.x, b.x), distance(a.y, b.y), distance(a.z, b.z)}) <= kEpsilon * size &&
         distance(a.origin, b.origin) <= kEpsilon * (size + length(a.origin));
}

std::vector<std::string> node_labels(std::span<const RawNode> nodes) {
  std::vector<NodeId> named_parents;
  std::map<std::pair<NodeId, std::string>, std::vector<NodeId>> namesakes;
  std::vector<std::string> labels;
  for (const RawNode& node : nodes) {
    const bool skipped = node.parent != kNoNode && nodes[node.parent].name.empty();
    named_parents.push_back(skipped ? named_parents[node.parent] : node.parent);
    if (!node.name.empty())
      namesakes[{named_parents.back(), lower_case(node.name)}].push_back(static_cast<NodeId>(labels.size()));
    labels.push_back(node.name);
  }
  for (const auto& [key, siblings] : namesakes) {
    for (std::size_t at = 0; siblings.size() > 1 && at < siblings.size(); ++at)
      labels[siblings[at]] += fmt::format("#{}", at + 1);
  }
  return labels;
}

void set_ancestry(Group& group, NodeId node, std::span<const RawNode> nodes, std::span<const std::string> labels) {
  std::vector<std::string_view> upward;
  for (; node != kNoNode; node = nodes[node].parent) {
    if (nodes[node].name.empty()) continue;
    upward.push_back(labels[node]);
    if (nodes[node].name != group.name) group.aliases.push_back(nodes[node].name);
  }
  group.path = fmt::to_string(fmt::join(upward.rbegin(), upward.rend(), "/"));
}

NodeId RawLevelBuilder::node(RawNode added) {
  require_level_count(level_.nodes.size() + 1, 2 * kMaxLevelGroups, "nodes");
  added.name = bounded_name(added.name);
  level_.nodes.push_back(std::move(added));
  return static_cast<NodeId>(level_.nodes.size() - 1);
}

void RawLevelBuilder::group(NodeId owner, std::string_view name, std::string_view material) {
  Group group{.name = bounded_name(name), .material = bounded_name(material)};
  const auto [entry, added] =
      groups_.try_emplace({owner, group.name, group.material}, static_cast<std::uint32_t>(groups_.size()));
  group_ = entry->second;
  if (!added) return;
  require_level_count(groups_.size(), kMaxLevelGroups, "groups");
  level_.groups.push_back(std::move(group));
  level_.group_nodes.push_back(owner);
}

RawLevel RawLevelBuilder::build() && {
  // Count before copying: every group repeats the names of all its parents.
  constexpr std::size_t kMostAncestryBytes = 1'000'000'000;
  std::vector<std::size_t> node_bytes;
  constexpr std::size_t kBytesOfAnEmptyName = 32;
  for (const RawNode& node : level_.nodes)
    node_bytes.push_back((node.parent == kNoNode ? 0 : node_bytes[node.parent]) + kBytesOfAnEmptyName +
                         node.name.size());
  std::size_t bytes = 0;
  for (const NodeId node : level_.group_nodes) bytes += node_bytes[node];
  require_level_count(bytes, kMostAncestryBytes, "bytes in the names of its groups' parents");

  const std::vector<std::string> labels = node_labels(level_.nodes);
  for (std::size_t group = 0; group < level_.groups.size(); ++group)
    set_ancestry(level_.groups[group], level_.group_nodes[group], level_.nodes, labels);
  return std::move(level_);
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
