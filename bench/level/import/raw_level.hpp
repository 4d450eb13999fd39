#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// An index into RawLevel::nodes.
using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

/// An object in a file's tree, with a mesh or without.
struct RawNode {
  std::string name;  ///< If it is empty, the node counts as part of its parent.
  NodeId parent = kNoNode;
  bool hidden = false;        ///< Itself, or through a parent.
  bool lower_detail = false;  ///< The file lists it as a lower LOD of another node.
  bool collides = false;      ///< The file marks it as a collider.
};

/// What a reader finds in a level's file: in the file's units, and in double precision until it has been scaled.
struct RawLevel {
  std::vector<Vec3d> vertices;
  std::vector<Triangle> triangles;
  std::vector<Group> groups;
  std::size_t lines_and_points = 0;
  std::vector<RawNode> nodes;       ///< Parents first. A generated level has none.
  std::vector<NodeId> group_nodes;  ///< By group.
};

/// An affine transform, as its three axes and its origin.
struct Affine {
  Vec3d x{1, 0, 0};
  Vec3d y{0, 1, 0};
  Vec3d z{0, 0, 1};
  Vec3d origin;

  Vec3d direction(Vec3d d) const { return x * d.x + y * d.y + z * d.z; }
  Vec3d point(Vec3d p) const { return direction(p) + origin; }
  bool mirrors() const { return dot(cross(x, y), z) < 0; }
  friend Affine operator*(const Affine& outer, const Affine& inner) {
    return {outer.direction(inner.x), outer.direction(inner.y), outer.direction(inner.z), outer.point(inner.origin)};
  }
};

/// Whether they differ by no more than the rounding of a few products of floats.
bool nearly_equal(const Affine& a, const Affine& b);

/// Each node's name, numbered where siblings share it: "Door#1", "Door#2".
std::vector<std::string> node_labels(std::span<const RawNode> nodes);

/// Sets the group's path to the labels from the root down to `node`, and adds those nodes' names to its aliases.
void set_ancestry(Group& group, NodeId node, std::span<const RawNode> nodes, std::span<const std::string> labels);

/// Collects what a reader finds and enforces the size limits. Its Errors name no place: the reader adds that.
class RawLevelBuilder {
 public:
  /// Its parent must have been added before.
  NodeId node(RawNode added);
  /// The faces added from here on belong to this group.
  void group(NodeId owner, std::string_view name, std::string_view material);
  void vertex(Vec3d position);
  /// A polygon, convex or not, of three or more vertices that were added before.
  void face(std::span<const std::uint32_t> corners);
  /// A copy of a mesh. Its triangles face the same way even if `placement` mirrors them.
  void instance(const RawLevel& mesh, const Affine& placement);
  void skip_lines_and_points(std::size_t count) { level_.lines_and_points += count; }

  std::size_t vertex_count() const { return level_.vertices.size(); }
  RawLevel build() &&;

 private:
  RawLevel level_;
  std::map<std::tuple<NodeId, std::string, std::string>, std::uint32_t> groups_;
  std::uint32_t group_ = 0;
  double face_work_ = 0;
};

/// Throws an Error if a level of this many triangles, or of this many vertices, is past the limits.
void require_level_fits(std::size_t triangles, std::size_t vertices = 0);

}  // namespace sensebench
