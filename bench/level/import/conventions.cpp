#include "bench/level/import/conventions.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/import/engine_names.hpp"
#include "bench/level/import/group_patterns.hpp"
#include "bench/text/names.hpp"
#include "core/base/words.hpp"

namespace sensebench {
namespace {

void add_box(Box3& box, const Box3& other) {
  if (other.empty()) return;
  box.add(other.min);
  box.add(other.max);
}

/// Whether the centre of one box lies in the other, or nearly. Two walls that only meet are not in one place.
bool are_in_one_place(const Box3& a, const Box3& b) {
  const float margin = std::min(length(a.size()), length(b.size())) / 10;
  const auto middle_of = [&](const Box3& box) {
    const Vec3 middle = lerp(box.min, box.max, 0.5F);
    return Box3{middle - Vec3{margin, margin, margin}, middle + Vec3{margin, margin, margin}};
  };
  return a.overlaps(middle_of(b)) || b.overlaps(middle_of(a));
}

/// Nodes by a name, so that the copy of a prefab that a node belongs to is found without a search of all copies.
class NamesakeIndex {
 public:
  void add(const std::string& name, NodeId id, NodeId parent) {
    all_[lower_case(name)].push_back(id);
    for (const NodeId scope : {id, parent}) scoped_[{scope, lower_case(name)}].push_back(id);
  }

  /// Among `parent` and its children.
  const std::vector<NodeId>& within(NodeId parent, const std::string& name) {
    return scoped_[{parent, lower_case(name)}];
  }
  const std::vector<NodeId>& anywhere(const std::string& name) { return all_[lower_case(name)]; }

 private:
  std::map<std::string, std::vector<NodeId>> all_;
  std::map<std::pair<NodeId, std::string>, std::vector<NodeId>> scoped_;
};

/// The conventions, applied to the tree of a file's nodes. Parents come before their children, so one pass in order
/// hands a property down the tree, and one in reverse gathers it up.
class GroupChooser {
 public:
  GroupChooser(RawLevel& level, const LevelOptions& options) : level_(level), options_(options) {
    for (const RawNode& node : level.nodes) nodes_.push_back({.name = parse_engine_name(node.name)});
    for (std::size_t group = 0; group < level.groups.size(); ++group)
      nodes_[level.group_nodes[group]].groups.push_back(group);
  }

  std::vector<Omission> choose() && {
    read_marks();
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      for (const std::size_t group : nodes_[id].groups) name_group(level_.groups[group], id);
    }
    for (const Group& group : level_.groups) excluded_.push_back(fits(group, options_.exclude));
    measure_nodes();
    omit_lower_details();
    replace_drawn_meshes();

    std::vector<Omission> omissions;
    for (std::size_t group = 0; group < level_.groups.size(); ++group) omissions.push_back(omission_of(group));
    return omissions;
  }

 private:
  using Use = EngineName::Use;

  struct Node {
    EngineName name;
    std::vector<std::size_t> groups;
    Omission omission = Omission::kNone;
    bool hidden = false;
    bool collides = false;      ///< It is meant for physics, so hiding it changes nothing.
    bool lower_detail = false;  ///< By the file's own list.
    NodeId collider = kNoNode;  ///< The node with a collider's name that it is, or is a part of.
    Box3 bounds;                ///< Of the triangles in and under it that are still in the level.
    bool replaced = false;
    std::set<std::string> drawn_materials;  ///< Of a replaced node.
  };

  NodeId parent_of(NodeId id) const { return level_.nodes[id].parent; }

  /// The parent, if that has no mesh: it then stands for its children together. Otherwise kNoNode.
  NodeId holder_of(NodeId id) const {
    return parent_of(id) != kNoNode && nodes_[parent_of(id)].groups.empty() ? parent_of(id) : kNoNode;
  }

  void read_marks() {
    const Node root;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      const RawNode& raw = level_.nodes[id];
      const Node& parent = raw.parent == kNoNode ? root : nodes_[raw.parent];
      const Node& holder = holder_of(id) == kNoNode ? root : parent;
      Node& node = nodes_[id];
      const bool named_for_physics = std::ranges::any_of(words_of_name(raw.name), [](const std::string& word) {
        return word.starts_with("collider") || word.starts_with("collision");
      });
      node.collider = node.name.use == Use::kCollider ? id : holder.collider;
      node.collides = raw.collides || holder.collides || named_for_physics || node.collider != kNoNode ||
                      node.name.use == Use::kDrawnCollider;
      node.hidden = raw.hidden;
      node.lower_detail = raw.lower_detail || parent.lower_detail;
      if (node.name.use == Use::kNotImported || parent.name.use == Use::kNotImported) {
        node.name.use = Use::kNotImported;
        node.omission = Omission::kGodotSuffix;
      } else if (node.name.use == Use::kNotSolid || holder.omission == Omission::kGodotSuffix) {
        node.omission = Omission::kGodotSuffix;
      } else if (is_trigger_entity(raw.name) || holder.omission == Omission::kToolBrush) {
        node.omission = Omission::kToolBrush;
      } else if (node.lower_detail && node.collider == kNoNode) {
        node.omission = Omission::kLowerDetail;
      } else if (node.hidden && !node.collides) {
        node.omission = Omission::kHidden;
      }
    }
  }

  void name_group(Group& group, NodeId id) const {
    const Node& node = nodes_[id];
    if (node.collider != kNoNode || (node.hidden && node.collides)) group.aliases.emplace_back(kColliderAlias);
    if (node.collider == kNoNode && !node.name.stem.empty() && node.name.stem != level_.nodes[id].name)
      group.aliases.push_back(node.name.stem);
  }

  void measure_nodes() {
    for (const Triangle& triangle : level_.triangles) {
      Node& node = nodes_[level_.group_nodes[triangle.group]];
      if (node.omission != Omission::kNone || (excluded_[triangle.group] && is_a_variant(node))) continue;
      for (const std::uint32_t corner : triangle.corners) node.bounds.add(narrow(level_.vertices[corner]));
    }
    for (std::size_t id = nodes_.size(); id-- > 0;) {
      const NodeId parent = level_.nodes[id].parent;
      if (parent != kNoNode) add_box(nodes_[parent].bounds, nodes_[id].bounds);
    }
  }

  /// Excluding a collider, or one level of detail, asks for another form of the same object in its place.
  static bool is_a_variant(const Node& node) { return node.collider != kNoNode || node.name.detail >= 0; }

  /// A node named _LODN goes if the same object is there in more detail: beside it in the tree, or in the same place.
  void omit_lower_details() {
    const auto family_of = [](const Node& node) { return (node.collider == kNoNode ? "" : "UCX_") + node.name.stem; };
    NamesakeIndex families;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      const Node& node = nodes_[id];
      if (!node.bounds.empty() && (node.name.detail >= 0 || (!node.groups.empty() && !node.name.stem.empty())))
        families.add(family_of(node), id, parent_of(id));
    }
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      Node& node = nodes_[id];
      if (node.omission != Omission::kNone) continue;
      const auto is_finer = [&](NodeId other) { return nodes_[other].name.detail < node.name.detail; };
      const auto is_finer_here = [&](NodeId other) {
        return is_finer(other) && node.bounds.overlaps(nodes_[other].bounds);
      };
      const bool has_finer =
          node.name.detail > 0 && (std::ranges::any_of(families.within(parent_of(id), family_of(node)), is_finer) ||
                                   std::ranges::any_of(families.anywhere(family_of(node)), is_finer_here));
      const bool held_by_lower = holder_of(id) != kNoNode && nodes_[holder_of(id)].omission == Omission::kLowerDetail;
      if (has_finer || (held_by_lower && node.collider == kNoNode)) node.omission = Omission::kLowerDetail;
    }
  }

  /// Among the meshes of that name that overlap a collider, its own is its sibling or parent, or else the nearest. A
  /// hidden mesh has no bounds, so it matches by name alone.
  NodeId drawn_mesh_of(NodeId collider, NamesakeIndex& drawn) const {
    constexpr double kElsewhere = std::numeric_limits<double>::infinity();
    const auto remoteness = [&](NodeId id) {
      const Box3& a = nodes_[collider].bounds;
      const Box3& b = nodes_[id].bounds;
      if (b.empty()) return std::numeric_limits<double>::max();
      if (!are_in_one_place(a, b)) return kElsewhere;
      return length_squared(widen(a.min + a.max) - widen(b.min + b.max));
    };
    for (const std::string& stem : drawn_stems(nodes_[collider].name.stem)) {
      for (const auto* found : {&drawn.within(parent_of(collider), stem), &drawn.anywhere(stem)}) {
        const auto nearest = std::ranges::min_element(*found, {}, remoteness);
        if (nearest != found->end() && remoteness(*nearest) < kElsewhere) return *nearest;
      }
    }
    return kNoNode;
  }

  void replace_drawn_meshes() {
    const auto is_drawn = [](const Node& node) { return node.name.use == Use::kDrawn && node.collider == kNoNode; };
    NamesakeIndex drawn;
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      const Node& node = nodes_[id];
      const bool present = node.omission == Omission::kNone ? !node.bounds.empty() : node.omission == Omission::kHidden;
      if (is_drawn(node) && present && !node.name.stem.empty()) drawn.add(node.name.stem, id, parent_of(id));
    }
    std::map<NodeId, NodeId> meshes;  // By collider.
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (nodes_[id].collider != id || nodes_[id].omission != Omission::kNone || nodes_[id].bounds.empty()) continue;
      const NodeId mesh = drawn_mesh_of(id, drawn);
      if (mesh == kNoNode) continue;
      meshes[id] = mesh;
      nodes_[mesh].replaced = true;
    }
    std::vector<NodeId> replaced_as(nodes_.size(), kNoNode);
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      Node& node = nodes_[id];
      replaced_as[id] = node.replaced ? id : (holder_of(id) == kNoNode ? kNoNode : replaced_as[holder_of(id)]);
      if (replaced_as[id] == kNoNode || !is_drawn(node) || node.omission != Omission::kNone) continue;
      node.omission = Omission::kHasCollider;
      for (const std::size_t group : node.groups)
        nodes_[replaced_as[id]].drawn_materials.insert(level_.groups[group].material);
    }
    const std::vector<std::string> labels = node_labels(level_.nodes);
    for (const Node& node : nodes_) {
      if (!meshes.contains(node.collider)) continue;
      for (const std::size_t group : node.groups) stand_in(group, meshes[node.collider], labels);
    }
  }

  void stand_in(std::size_t collider_group, NodeId mesh, std::span<const std::string> labels) {
    Group drawn{.name = nodes_[mesh].name.stem};
    set_ancestry(drawn, mesh, level_.nodes, labels);
    // The window in a wall does not make the whole wall's collider glass.
    const std::set<std::string>& materials = nodes_[mesh].drawn_materials;
    if (materials.size() == 1) drawn.material = *materials.begin();
    if (fits(drawn, options_.exclude)) excluded_[collider_group] = true;

    Group& group = level_.groups[collider_group];
    group.path = drawn.path;
    drawn.aliases.insert(drawn.aliases.begin(), {drawn.name, drawn.material});
    for (const std::string& alias : drawn.aliases) {
      if (!alias.empty() && std::ranges::count(group.aliases, alias) == 0) group.aliases.push_back(alias);
    }
  }

  Omission omission_of(std::size_t index) const {
    const Group& group = level_.groups[index];
    if (excluded_[index]) return Omission::kExcluded;
    if (fits(group, options_.include)) return Omission::kNone;
    // Some editors name a group after its texture, and write no material.
    if (is_tool_texture(group.material.empty() ? group.name : group.material)) return Omission::kToolBrush;
    return nodes_[level_.group_nodes[index]].omission;
  }

  RawLevel& level_;
  const LevelOptions& options_;
  std::vector<Node> nodes_;
  std::vector<bool> excluded_;  ///< By group.
};

std::string_view omission_in_words(Omission omission) {
  switch (omission) {
    case Omission::kHidden: return "hidden nodes";
    case Omission::kLowerDetail: return "lower levels of detail";
    case Omission::kHasCollider: return "drawn meshes that have colliders";
    case Omission::kGodotSuffix: return "nodes that Godot does not make solid";
    default: return "trigger, clip and sky brushes";
  }
}

}  // namespace

std::vector<Omission> choose_groups(RawLevel& level, const LevelOptions& options) {
  if (!level.nodes.empty()) return GroupChooser(level, options).choose();
  std::vector<Omission> omissions;
  for (const Group& group : level.groups)
    omissions.push_back(fits(group, options.exclude) ? Omission::kExcluded : Omission::kNone);
  return omissions;
}

std::string describe_omissions(const RawLevel& level, std::span<const Omission> omissions) {
  constexpr std::size_t kMostExamples = 3;
  std::vector<std::size_t> counts(level.groups.size());
  for (const Triangle& triangle : level.triangles) ++counts[triangle.group];

  std::size_t triangles = 0;
  std::map<Omission, std::set<std::string_view>> names;
  for (std::size_t index = 0; index < omissions.size(); ++index) {
    if (omissions[index] == Omission::kNone || omissions[index] == Omission::kExcluded || counts[index] == 0) continue;
    const Group& group = level.groups[index];
    triangles += counts[index];
    names[omissions[index]].insert(is_tool_texture(group.material) ? group.material : group.name);
  }
  if (triangles == 0) return {};

  std::vector<std::string> kinds;
  for (const auto& [omission, all] : names) {
    std::vector<std::string_view> examples(all.begin(), all.end());
    examples.resize(std::min(all.size(), kMostExamples));
    kinds.push_back(fmt::format("{} ({}{})", omission_in_words(omission), fmt::join(examples, ", "),
                                all.size() > kMostExamples ? ", ..." : ""));
  }
  return fmt::format("left out {} triangle{} that a game's rays pass: {}; --include NAME keeps one, --include '*' all",
                     triangles, triangles == 1 ? "" : "s", fmt::join(kinds, ", "));
}

}  // namespace sensebench
