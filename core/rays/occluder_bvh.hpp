#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/memory.hpp"
#include "core/geometry/level.hpp"
#include "core/rays/occluders.hpp"

namespace sensebench {

/// A 16-wide BVH of a level's occluders, for RayBatch. One AVX-512 slab test takes a ray through a whole node.
struct OccluderBvh {
  static constexpr std::size_t kWidth = 16;
  /// A link is the index of a node, or this bit and the index of an occluder. The bits above it are free.
  static constexpr std::uint32_t kOccluderBit = 1U << 23U;

  static constexpr std::uint32_t kRoot = 0;
  static constexpr std::uint32_t kNothing = kOccluderBit;

  struct alignas(64) Node {
    /// By axis: the children's min planes, then their max planes. An empty slot has an inverted, infinite box.
    std::array<std::array<float, 2 * kWidth>, 3> sides{};
    std::array<std::uint32_t, kWidth> links{};
  };

  OccluderBvh(const Level& level, const GroupMask& groups);

  /// False for a level with more occluders than a link can name.
  bool usable() const { return !nodes.empty(); }
  /// The link to the smallest subtree that holds the occluders from `first` to `last`.
  std::uint32_t subtree_of(std::uint32_t first, std::uint32_t last) const {
    if (first == last) return kOccluderBit | first;
    std::uint32_t a = parents_of_occluders[first];
    std::uint32_t b = parents_of_occluders[last];
    while (a != b) std::tie(a, b) = std::pair(std::min(a, b), parents_of_nodes[std::max(a, b)]);
    return a;
  }
  std::size_t memory_bytes() const { return heap_bytes(nodes, occluders, parents_of_nodes, parents_of_occluders); }

  // Both are in depth-first order, so a subtree is a range of each, and a parent comes before its children.
  std::pmr::vector<Node> nodes;
  std::pmr::vector<Occluder> occluders;  ///< The first is a dummy that blocks nothing: the empty hint.
  std::vector<std::uint32_t> parents_of_nodes, parents_of_occluders;
  std::size_t depth = 0;  ///< In nodes.
};

}  // namespace sensebench
