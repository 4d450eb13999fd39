#include <algorithm>

#include <fmt/format.h>

#include "bench/level/import/gltf/document.hpp"

namespace sensebench::gltf {

Skin::Skin(const Document& document, int index, std::span<const Affine> node_placements) : document_(document) {
  const json& skin = document.item("skins", index, "skin");
  const std::vector<int> nodes = skin.value("joints", std::vector<int>());
  std::optional<Accessor> inverse_binds;
  if (skin.contains("inverseBindMatrices")) inverse_binds.emplace(document, skin["inverseBindMatrices"], 16);
  if (nodes.empty() || (inverse_binds && inverse_binds->size() < nodes.size()))
    refuse(fmt::format("skin {} lacks joints or their matrices", index));
  for (const int node : nodes) {
    document.node(node);
    const auto column = [&, joint = joints_.size()](std::size_t first) {
      return Vec3d{inverse_binds->number(joint, first), inverse_binds->number(joint, first + 1),
                   inverse_binds->number(joint, first + 2)};
    };
    const Affine inverse_bind = inverse_binds ? Affine{column(0), column(4), column(8), column(12)} : Affine{};
    joints_.push_back(node_placements[static_cast<std::size_t>(node)] * inverse_bind);
  }
}

std::optional<Affine> Skin::rigid_placement() const {
  const auto as_first = [&](const Affine& joint) { return nearly_equal(joint, joints_.front()); };
  return std::ranges::all_of(joints_, as_first) ? std::optional(joints_.front()) : std::nullopt;
}

RawLevel Skin::posed(const json& primitive) const {
  if (member(primitive, "extensions", kDraco).is_object())
    refuse("a posed skin cannot be read with Draco; turn compression off");
  std::vector<std::uint32_t> sources;
  RawLevel mesh = read_primitive(document_, primitive, &sources);
  std::vector<Vec3d> moved(sources.size());
  std::vector<double> totals(sources.size());
  const json& attributes = member(primitive, "attributes");
  for (int set = 0; attributes.contains(fmt::format("WEIGHTS_{}", set)); ++set) {
    if (!attributes.contains(fmt::format("JOINTS_{}", set))) refuse("a skinned mesh has weights without joints");
    const Accessor joints(document_, index_of(attributes[fmt::format("JOINTS_{}", set)]), 4);
    const Accessor weights(document_, index_of(attributes[fmt::format("WEIGHTS_{}", set)]), 4);
    for (std::size_t vertex = 0; vertex < sources.size(); ++vertex) {
      if (sources[vertex] >= std::min(joints.size(), weights.size())) refuse("a skinned vertex has no weights");
      for (std::size_t slot = 0; slot < 4; ++slot) {
        const double weight = weights.number(sources[vertex], slot);
        const double joint = joints.number(sources[vertex], slot);
        if (weight == 0) continue;
        const bool exists = joint >= 0 && joint < static_cast<double>(joints_.size());
        if (!exists) refuse(fmt::format("a vertex follows joint {} of {}", joint, joints_.size()));
        moved[vertex] = moved[vertex] + joints_[static_cast<std::size_t>(joint)].point(mesh.vertices[vertex]) * weight;
        totals[vertex] += weight;
      }
    }
  }
  for (std::size_t vertex = 0; vertex < sources.size(); ++vertex) {
    if (totals[vertex] > 0) mesh.vertices[vertex] = moved[vertex] / totals[vertex];
  }
  return mesh;
}

}  // namespace sensebench::gltf
