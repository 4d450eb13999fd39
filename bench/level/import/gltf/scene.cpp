#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/formats.hpp"
#include "bench/level/import/gltf/document.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench::gltf {
namespace {

/// Scale, then rotation by a quaternion of any length, then translation.
struct Pose {
  Vec3d translation;
  Vec3d axis;  ///< The quaternion's x, y and z.
  double w = 1;
  Vec3d scale{1, 1, 1};

  Affine affine() const {
    const double norm = length_squared(axis) + w * w;
    const auto rotated = [&](Vec3d v) { return norm == 0 ? v : v + cross(axis, cross(axis, v) + v * w) * (2 / norm); };
    return {rotated({scale.x, 0, 0}), rotated({0, scale.y, 0}), rotated({0, 0, scale.z}), translation};
  }
};

Affine local_placement(const json& node) {
  const auto at = [&](const char* key, std::size_t first = 0) {
    return Vec3d{node[key][first], node[key][first + 1], node[key][first + 2]};
  };
  if (node.contains("matrix")) return {at("matrix", 0), at("matrix", 4), at("matrix", 8), at("matrix", 12)};
  Pose pose;
  if (node.contains("translation")) pose.translation = at("translation");
  if (node.contains("scale")) pose.scale = at("scale");
  if (node.contains("rotation")) {
    pose.axis = at("rotation");
    pose.w = node["rotation"][3];
  }
  return pose.affine();
}

/// The copies that a node makes of its mesh: those of EXT_mesh_gpu_instancing, or else one.
class Instances {
 public:
  Instances(const Document& document, const json& node) {
    const json& attributes = member(node, "extensions", "EXT_mesh_gpu_instancing", "attributes");
    const auto open = [&](std::optional<Accessor>& accessor, const char* key, std::size_t components) {
      if (!attributes.contains(key)) return;
      accessor.emplace(document, index_of(attributes[key]), components);
      if (count_ && count_ != accessor->size()) refuse("the attributes of its instances differ in count");
      count_ = accessor->size();
    };
    open(translations_, "TRANSLATION", 3);
    open(rotations_, "ROTATION", 4);
    open(scales_, "SCALE", 3);
  }

  std::size_t size() const { return count_.value_or(1); }
  Affine operator[](std::size_t instance) const {
    Pose pose;
    if (translations_) pose.translation = translations_->vector(instance);
    if (scales_) pose.scale = scales_->vector(instance);
    if (rotations_) {
      pose.axis = rotations_->vector(instance);
      pose.w = rotations_->number(instance, 3);
    }
    return pose.affine();
  }

 private:
  std::optional<std::size_t> count_;
  std::optional<Accessor> translations_;
  std::optional<Accessor> rotations_;
  std::optional<Accessor> scales_;
};

struct PlacedNode {
  int index = 0;
  Affine placement;
  std::string_view name;  ///< Its own, or else its mesh's, or else its parent's.
  NodeId id = kNoNode;    ///< In the level.
  bool hidden = false;
};

std::vector<int> indices_in(const json& object, const char* key) { return object.value(key, std::vector<int>()); }

std::vector<int> root_nodes(const Document& document) {
  if (!member(document.root, "scenes").empty())
    return indices_in(document.item("scenes", document.root.value("scene", 0), "scene"), "nodes");
  std::vector<bool> is_child(document.node_flags.size());
  for (const json& node : member(document.root, "nodes")) {
    for (const int child : indices_in(node, "children")) {
      document.node(child);
      is_child[static_cast<std::size_t>(child)] = true;
    }
  }
  std::vector<int> roots;
  for (std::size_t node = 0; node < is_child.size(); ++node) {
    if (!is_child[node]) roots.push_back(static_cast<int>(node));
  }
  return roots;
}

struct PlacedScene {
  std::vector<PlacedNode> with_meshes;  ///< Depth first.
  std::vector<Affine> placements;       ///< By the file's index.
};

/// Adds the nodes of the default scene to `builder`.
PlacedScene place_nodes(const Document& document, RawLevelBuilder& builder) {
  std::vector<PlacedNode> pending;
  const auto visit_later = [&](const std::vector<int>& nodes, const PlacedNode& parent) {
    for (std::size_t at = nodes.size(); at-- > 0;) pending.emplace_back(parent).index = nodes[at];
  };
  visit_later(root_nodes(document), {});

  PlacedScene scene{.placements = std::vector<Affine>(document.node_flags.size())};
  std::vector<bool> visited(document.node_flags.size());
  while (!pending.empty()) {
    PlacedNode placed = pending.back();
    pending.pop_back();
    const json& node = document.node(placed.index);
    const auto index = static_cast<std::size_t>(placed.index);
    if (visited[index]) refuse(fmt::format("node {} is in a cycle or has two parents", index));
    visited[index] = true;
    scene.placements[index] = placed.placement = placed.placement * local_placement(node);

    const int mesh = node.value("mesh", -1);
    const bool named_by_mesh = name_of(node).empty() && mesh >= 0;
    const std::string_view name = name_of(named_by_mesh ? document.item("meshes", mesh, "mesh") : node);
    RawNode raw = document.node_flags[index];
    raw.name = named_by_mesh && name.empty() && placed.name.empty() ? fmt::format("node {}", index) : std::string(name);
    raw.parent = placed.id;
    raw.hidden = placed.hidden = placed.hidden || raw.hidden;
    placed.id = builder.node(std::move(raw));
    if (!name_of(node).empty()) placed.name = name;
    visit_later(indices_in(node, "children"), placed);
    if (!name.empty()) placed.name = name;
    if (mesh >= 0) scene.with_meshes.push_back(placed);
  }
  return scene;
}

/// Moves the skinned nodes to where their joints are. Returns the skins that also bend their meshes, by node.
std::map<int, Skin> apply_skins(const Document& document, PlacedScene& scene) {
  std::map<int, Skin> bending;
  for (PlacedNode& placed : scene.with_meshes) {
    const int index = document.node(placed.index).value("skin", -1);
    if (index < 0) continue;
    Skin skin(document, index, scene.placements);
    if (const std::optional<Affine> rigid = skin.rigid_placement()) {
      if (!nearly_equal(*rigid, placed.placement)) placed.placement = *rigid;
    } else {
      placed.placement = {};
      bending.emplace(placed.index, std::move(skin));
    }
  }
  return bending;
}

/// Calls `visit(placed, primitive, instances)` for each primitive of each node, and names the node in its Errors.
template <typename Visit>
void for_each_primitive(const Document& document, const std::vector<PlacedNode>& nodes, const Visit& visit) {
  for (const PlacedNode& placed : nodes) {
    try {
      const json& node = document.node(placed.index);
      const Instances instances(document, node);
      for (const json& primitive : member(document.item("meshes", node["mesh"], "mesh"), "primitives"))
        visit(placed, primitive, instances);
    } catch (const Error& error) {
      const std::string name = placed.name.empty() ? "" : fmt::format(" ({})", placed.name);
      throw Error(fmt::format("node {}{}: {}", placed.index, name, error.what()));
    }
  }
}

RawLevel read_scene(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options) try {
  const Document document = load_document(bytes, path, options);
  RawLevelBuilder builder;
  PlacedScene scene = place_nodes(document, builder);
  const std::map<int, Skin> skins = apply_skins(document, scene);
  const std::vector<PlacedNode>& nodes = scene.with_meshes;

  // Count before copying: a small file can ask for billions of triangles.
  std::map<const json*, RawLevel> meshes;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for_each_primitive(document, nodes, [&](const PlacedNode&, const json& primitive, const Instances& instances) {
    if (instances.size() == 0) return;
    const auto [entry, added] = meshes.try_emplace(&primitive);
    if (added) entry->second = read_primitive(document, primitive);
    triangles += entry->second.triangles.size() * instances.size();
    vertices += entry->second.vertices.size() * instances.size();
    require_level_fits(triangles, vertices);
  });

  const json& materials = member(document.root, "materials");
  for_each_primitive(document, nodes, [&](const PlacedNode& placed, const json& primitive, const Instances& instances) {
    const auto skin = skins.find(placed.index);
    const RawLevel posed = skin == skins.end() ? RawLevel{} : skin->second.posed(primitive);
    const RawLevel& mesh = skin == skins.end() ? meshes[&primitive] : posed;
    builder.skip_lines_and_points(mesh.lines_and_points);
    if (mesh.triangles.empty()) return;
    const auto material = static_cast<std::size_t>(index_of(member(primitive, "material")));
    builder.group(placed.id, placed.name.empty() ? fmt::format("node {}", placed.index) : std::string(placed.name),
                  materials.is_array() && material < materials.size() ? name_of(materials[material]) : "");
    for (std::size_t at = 0; at < instances.size(); ++at) builder.instance(mesh, placed.placement * instances[at]);
  });
  return std::move(builder).build();
} catch (const json::exception& error) {
  const std::string_view message = error.what();  // It starts with the exception's id in brackets.
  refuse(fmt::format("its JSON is damaged or cut short ({:.160})", decode_text(message.substr(message.find(' ') + 1))));
}

}  // namespace
}  // namespace sensebench::gltf

namespace sensebench {

RawLevel parse_gltf(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options) try {
  return gltf::read_scene(bytes, path, options);
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace sensebench
