#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench {

/// `box` with a margin in plan and another in height.
constexpr Box3 grown(const Box3& box, float plan_m, float height_m) {
  const Vec3 margin{plan_m, height_m, plan_m};
  return {box.min - margin, box.max + margin};
}

/// A BVH for box overlap queries. Unlike a uniform grid, it copes with a dense town on a vast plain.
class BoxTree {
 public:
  explicit BoxTree(std::span<const Box3> boxes);

  /// Calls `visit(index)` for each box that overlaps `query`, in an order that depends on the boxes alone.
  template <typename Visit>
  void for_each(const Box3& query, const Visit& visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool overlaps = node.box.overlaps(query);
      if (overlaps && node.size == 1) visit(node.item);
      at += overlaps ? 1 : node.size;
    }
  }

 private:
  /// Nodes lie in depth-first order, so that a subtree is skipped by its size.
  struct Node {
    Box3 box;
    std::uint32_t size = 1;
    std::uint32_t item = 0;  ///< Of a leaf.
  };
  void add_subtree(std::span<Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace sensebench
