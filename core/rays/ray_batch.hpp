#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/rays/hints.hpp"
#include "core/rays/occluder_tree.hpp"
#include "core/rays/ray_list.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// Finds which of a list of segments are clear, with the answers of RayScene::blocked(). Each step takes hundreds of
/// rays at once, so that it has few branches to mispredict and its cache misses overlap:
///
/// 1. Each ray is tested against its hint, which settles most blocked ones.
/// 2. The others go down the tree, in packets and then singly, and the blocker nearest to a ray's end becomes its hint.
/// 3. The RayScene decides the few that pass within rounding of an edge, or end on a face.
class RayBatch {
 public:
  struct Scene {
    const OccluderTree& tree;
    const RayScene& embree;  ///< Of the same blockers.
    OpenDoors doors;
    std::span<HintRow> hints;  ///< With none, every ray goes down the tree.
  };

  struct Outcome {
    std::span<const std::uint32_t> clear;  ///< Into the list.
    std::size_t traced = 0;                ///< The rays that no hint settled.
  };

  /// It serves trees up to this depth.
  explicit RayBatch(std::size_t tree_depth);

  /// After this, cast() allocates nothing for a list with as much room.
  void make_room_for(const RayList& rays);
  /// With a tree that is not usable, Embree takes every ray.
  Outcome cast(const RayList& rays, const Scene& scene);

  std::size_t memory_bytes() const { return sizeof(*this) + heap_bytes(lists_.visits, hint_places_, open_); }

  /// What the steps down the tree hand to each other. A job is a ray's number above a link of the tree.
  struct Lists {
    static constexpr std::size_t kMostRays = 256;
    static constexpr std::uint32_t kRayShift = 24;
    /// The most visits that one round takes from the stack, and the most jobs that come of them.
    static constexpr std::size_t kRound = 256;
    static constexpr std::size_t kBrood = kRound * OccluderTree::kWidth;

    template <typename T, std::size_t kSize = kMostRays>
    using List = std::array<T, kSize + kSimdOverrun>;

    /// By axis, and padded so that each end is one load.
    struct alignas(32) Ray {
      std::array<float, 4> from, to;
    };

    /// One axis of the rays, as a box test wants it: a ray is at coordinate c at the fraction c * scale + shift.
    struct alignas(64) Slabs {
      List<float> scale, shift;
      List<std::uint32_t> entry_side;  ///< Where in Node::sides those begin that the ray meets first.
    };

    List<Ray> rays;
    std::array<Slabs, 3> slabs;
    List<std::uint64_t> nearest;            ///< By ray: the least of its meetings, each a fraction above an occluder.
    std::vector<std::uint32_t> visits;      ///< A stack of jobs at nodes.
    List<std::uint32_t, kBrood> brood;      ///< The jobs that a round of visits leads to.
    List<std::uint32_t, 2 * kBrood> tests;  ///< Jobs at occluders.
    List<std::uint32_t, 2 * kBrood> met;    ///< Those of them that are no sure miss, and where they meet.
    List<float, 2 * kBrood> fractions;
  };

 private:
  Outcome cast_with_embree(const RayList& rays, const Scene& scene);

  Lists lists_{};
  std::vector<std::uint32_t> hint_places_;  ///< By ray: its direction's place in its row.
  std::vector<std::uint32_t> open_;         ///< The rays that are not known to be blocked.
};

}  // namespace sensebench
