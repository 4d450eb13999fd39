#include "core/geometry/box_tree.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace sensebench {

BoxTree::BoxTree(std::span<const Box3> boxes) {
  std::vector<Node> leaves;
  leaves.reserve(boxes.size());
  for (std::uint32_t item = 0; item < boxes.size(); ++item) leaves.push_back({.box = boxes[item], .item = item});
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) add_subtree(leaves);
}

void BoxTree::add_subtree(std::span<Node> leaves) {
  Box3 box;
  Box3 centres;
  for (const Node& leaf : leaves) {
    box.add(leaf.box.min);
    box.add(leaf.box.max);
    centres.add(leaf.box.min + leaf.box.max);
  }
  nodes_.push_back({box, static_cast<std::uint32_t>(2 * leaves.size() - 1), leaves.front().item});
  if (leaves.size() == 1) return;

  const Vec3 spread = centres.size();
  int axis = spread.x >= spread.z ? 0 : 2;
  if (spread.y > spread[axis]) axis = 1;
  const std::size_t half = leaves.size() / 2;
  std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {}, [axis](const Node& leaf) {
    return std::pair(leaf.box.min[axis] + leaf.box.max[axis], leaf.item);
  });
  add_subtree(leaves.first(half));
  add_subtree(leaves.subspan(half));
}

}  // namespace sensebench
