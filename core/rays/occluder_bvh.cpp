// Builds a binary BVH by the binned surface area heuristic (MacDonald and Booth, 1990), then collapses it into the
// cheapest 16-wide BVH by dynamic programming (Ylitie, Karras and Laine, 2017).

#include "core/rays/occluder_bvh.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/rays/hit_chance.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kBvhWidth = OccluderBvh::kWidth;

Box3 box_union(Box3 box, const Box3& other) {
  box.min = {std::min(box.min.x, other.min.x), std::min(box.min.y, other.min.y), std::min(box.min.z, other.min.z)};
  box.max = {std::max(box.max.x, other.max.x), std::max(box.max.y, other.max.y), std::max(box.max.z, other.max.z)};
  return box;
}

struct BvhItem {
  Box3 box;
  std::uint32_t occluder = 0;

  Vec3 twice_centre() const { return box.min + box.max; }
};

/// Reorders the items into two groups, neither of them empty, and returns the size of the first.
std::size_t split_by_area(std::span<BvhItem> items, const HitChance& chance) {
  constexpr std::size_t kBins = 16;
  Box3 centres;
  for (const BvhItem& item : items) centres.add(item.twice_centre());
  const std::size_t bins = std::min(kBins, items.size());
  const auto bin_of = [&](const BvhItem& item, int axis) {
    const float share = (item.twice_centre()[axis] - centres.min[axis]) / centres.size()[axis];
    return std::min(static_cast<std::size_t>(share * static_cast<float>(bins)), bins - 1);
  };

  float best_cost = std::numeric_limits<float>::infinity();
  int best_axis = -1;
  std::size_t best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (centres.size()[axis] <= 0) continue;
    std::array<Box3, kBins> boxes;
    std::array<float, kBins> counts{};
    for (const BvhItem& item : items) {
      const std::size_t bin = bin_of(item, axis);
      boxes[bin] = box_union(boxes[bin], item.box);
      ++counts[bin];
    }
    std::array<float, kBins> cost_from{};
    Box3 side;
    float count = 0;
    for (std::size_t bin = bins - 1; bin > 0; --bin) {
      side = box_union(side, boxes[bin]);
      count += counts[bin];
      cost_from[bin] = chance.of(side) * count;
    }
    side = {};
    count = 0;
    for (std::size_t bin = 1; bin < bins; ++bin) {
      side = box_union(side, boxes[bin - 1]);
      count += counts[bin - 1];
      const float cost = chance.of(side) * count + cost_from[bin];
      if (cost >= best_cost) continue;
      best_cost = cost;
      best_axis = axis;
      best_bin = bin;
    }
  }
  if (best_axis < 0) return items.size() / 2;
  const auto rest =
      std::ranges::partition(items, [&](const BvhItem& item) { return bin_of(item, best_axis) < best_bin; });
  return items.size() - rest.size();
}

class BvhBuilder {
 public:
  BvhBuilder(const Level& level, const BoxedOccluders& source, OccluderBvh& bvh)
      : chance_(level), source_(source), bvh_(bvh) {}

  void build() {
    std::vector<BvhItem> items(source_.boxes.size());
    for (std::uint32_t index = 0; index < items.size(); ++index) items[index] = {source_.boxes[index], index};
    branches_.reserve(2 * items.size());
    std::vector<std::uint32_t> top;
    if (!items.empty()) {
      add_branch(items, 0);
      collect(0, kBvhWidth, top);
    }
    bvh_.occluders.reserve(items.size() + 1);
    bvh_.occluders.emplace_back();
    add_node(top, 1);
    bvh_.nodes.shrink_to_fit();
  }

 private:
  /// A node of the binary BVH. Its left child is the next branch.
  struct Branch {
    Box3 box;
    std::uint32_t right = 0;  ///< 0 for a leaf.
    std::uint32_t occluder = 0;
    std::array<std::uint8_t, kBvhWidth + 1> left_slots{};  ///< Given n slots of a wide node, the left child's share.
  };
  /// Indexed by the slots that a branch gets in a wide node: the least total cost of the wide nodes below those slots.
  using Costs = std::array<float, kBvhWidth + 1>;

  Costs add_branch(std::span<BvhItem> items, std::size_t depth) {
    const std::size_t at = branches_.size();
    branches_.push_back({.box = items.front().box, .occluder = items.front().occluder});
    if (items.size() == 1) return {};
    // Falling back to an even split bounds the depth for nested boxes.
    const std::size_t split = depth < 48 ? split_by_area(items, chance_) : items.size() / 2;
    const Costs left = add_branch(items.first(split), depth + 1);
    branches_[at].right = static_cast<std::uint32_t>(branches_.size());
    const Costs right = add_branch(items.subspan(split), depth + 1);

    Branch& branch = branches_[at];
    branch.box = box_union(branches_[at + 1].box, branches_[branch.right].box);
    Costs costs{};
    for (std::size_t slots = 2; slots <= kBvhWidth; ++slots) {
      // Of equal costs, as for boxes with no height, the share in proportion to the items gives the fewest nodes.
      std::size_t best = std::clamp<std::size_t>(slots * split / items.size(), 1, slots - 1);
      for (std::size_t share = 1; share < slots; ++share) {
        if (left[share] + right[slots - share] < left[best] + right[slots - best]) best = share;
      }
      costs[slots] = left[best] + right[slots - best];
      branch.left_slots[slots] = static_cast<std::uint8_t>(best);
    }
    // Each node also takes room in the cache, which counts as much as a box a few metres across.
    constexpr float kNodeCost = 40;
    costs[1] = kNodeCost + chance_.of(branch.box) + costs[kBvhWidth];
    return costs;
  }

  /// The branches that fill the slots given to branch `at`.
  void collect(std::uint32_t at, std::size_t slots, std::vector<std::uint32_t>& children) const {
    const Branch& branch = branches_[at];
    if (branch.right == 0 || slots == 1) return children.push_back(at);
    collect(at + 1, branch.left_slots[slots], children);
    collect(branch.right, slots - branch.left_slots[slots], children);
  }

  std::uint32_t add_node(std::span<const std::uint32_t> children, std::size_t depth) {
    bvh_.depth = std::max(bvh_.depth, depth);
    const auto at = static_cast<std::uint32_t>(bvh_.nodes.size());
    bvh_.nodes.emplace_back();
    OccluderBvh::Node node;
    for (auto& sides : node.sides) {
      std::fill_n(sides.begin(), kBvhWidth, std::numeric_limits<float>::infinity());
      std::fill_n(sides.begin() + kBvhWidth, kBvhWidth, -std::numeric_limits<float>::infinity());
    }
    for (std::size_t slot = 0; slot < children.size(); ++slot) {
      store_box(branches_[children[slot]].box, slot, node);
      node.links[slot] = link_to(children[slot], depth);
    }
    bvh_.nodes[at] = node;
    return at;
  }

  std::uint32_t link_to(std::uint32_t at, std::size_t depth) {
    if (branches_[at].right == 0) {
      bvh_.occluders.push_back(source_.occluders[branches_[at].occluder]);
      return OccluderBvh::kOccluderBit | static_cast<std::uint32_t>(bvh_.occluders.size() - 1);
    }
    std::vector<std::uint32_t> children;
    collect(at, kBvhWidth, children);
    return add_node(children, depth + 1);
  }

  /// Pads the box by 16 float roundoffs of its coordinates, for the slab test's position-dependent error, and by a
  /// micrometre, so that a ray in the plane of a flat box is inside it.
  static void store_box(const Box3& box, std::size_t slot, OccluderBvh::Node& node) {
    for (int axis = 0; axis < 3; ++axis) {
      const float padding = 0x1p-20F * std::max(std::abs(box.min[axis]), std::abs(box.max[axis])) + 1e-6F;
      node.sides[static_cast<std::size_t>(axis)][slot] = box.min[axis] - padding;
      node.sides[static_cast<std::size_t>(axis)][kBvhWidth + slot] = box.max[axis] + padding;
    }
  }

  HitChance chance_;
  const BoxedOccluders& source_;
  OccluderBvh& bvh_;
  std::vector<Branch> branches_;
};

}  // namespace

OccluderBvh::OccluderBvh(const Level& level, const GroupMask& groups) {
  const BoxedOccluders source = find_occluders(level, groups);
  if (source.occluders.size() < kOccluderBit) BvhBuilder(level, source, *this).build();
  parents_of_nodes.resize(nodes.size());
  parents_of_occluders.resize(occluders.size());
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    for (const std::uint32_t link : nodes[node].links) {
      if (link != kRoot) (link < kOccluderBit ? parents_of_nodes : parents_of_occluders)[link % kOccluderBit] = node;
    }
  }
}

}  // namespace sensebench
