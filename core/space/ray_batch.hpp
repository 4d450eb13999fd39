#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/space/occluder_tree.hpp"
#include "core/space/rays.hpp"

namespace sensebench {

/// For each direction from some slowly moving point, the occluder that last blocked a ray that way. A hint is tested
/// before it is believed, so a wrong one costs time and never changes an answer.
struct alignas(64) HintRow : std::array<std::uint32_t, 256> {};

/// Asks for the half of a row that level rays use.
inline void prefetch_hints(const HintRow& row) {
  for (std::size_t place = 0; place < row.size() / 2; place += 16) __builtin_prefetch(&row[place]);
}

/// Finds which of a few hundred segments are clear, with the answers of RayScene::blocked(). Each step takes all the
/// rays at once, so that it has no branch to mispredict and its cache misses overlap:
///
/// 1. Each ray is tested against its hint, which settles most blocked ones.
/// 2. The others go down the tree a level at a time, and the blocker nearest to a ray's end becomes its hint.
/// 3. Embree decides the few that pass within rounding of an edge or end within rounding of a face.
class RayBatch {
 public:
  static constexpr std::size_t kCapacity = 256;
  /// SIMD may read and write this many values past the end of a list.
  static constexpr std::size_t kOverrun = 16;

  struct alignas(32) Ray {
    Vec3 from;
    std::uint32_t hint_row = 0;  ///< Of the point `to`.
    Vec3 to;
    std::uint32_t tag = 0;  ///< The caller's own.
  };

  struct Scene {
    const OccluderTree& tree;
    const RayScene& embree;  ///< Of the same blockers.
    OpenDoors doors;
    std::span<HintRow> hints;
  };

  struct Outcome {
    std::span<const std::uint32_t> clear;  ///< Into rays().
    std::size_t traced = 0;                ///< The rays that no hint settled.
  };

  /// It serves trees up to this depth, and never allocates again.
  explicit RayBatch(std::size_t tree_depth);

  std::span<Ray, kCapacity> rays() { return std::span(lists_.rays).first<kCapacity>(); }
  /// Casts the first `count` of rays().
  Outcome cast(std::size_t count, const Scene& scene);

  std::size_t memory_bytes() const { return sizeof(*this) + heap_bytes(lists_.visits); }

  /// What the steps hand to each other. A job is a ray's number above a link of the tree.
  struct Lists {
    static constexpr std::uint32_t kRayShift = 24;
    /// The most visits that one round takes from the stack, and the most jobs that come of them.
    static constexpr std::size_t kRound = 256;
    static constexpr std::size_t kBrood = kRound * OccluderTree::kWidth;

    template <typename T, std::size_t kSize = kCapacity>
    using List = std::array<T, kSize + kOverrun>;

    /// One axis of the rays, as a box test wants it: a ray is at coordinate c at the fraction c * scale + shift.
    struct alignas(64) Slabs {
      List<float> scale, shift;
      List<std::uint32_t> entry_side;  ///< Where in Node::sides those begin that the ray meets first.
    };

    List<Ray> rays;
    std::array<Slabs, 3> slabs;
    List<std::uint32_t> hint_places;        ///< By ray: its direction's place in its row.
    List<std::uint32_t> open;               ///< The rays that are not known to be blocked.
    List<std::uint64_t> nearest;            ///< By ray: the least of its meetings, each a fraction above an occluder.
    std::vector<std::uint32_t> visits;      ///< A stack of jobs at nodes.
    List<std::uint32_t, kBrood> brood;      ///< The jobs that a round of visits leads to.
    List<std::uint32_t, 2 * kBrood> tests;  ///< Jobs at occluders.
    List<std::uint32_t, 2 * kBrood> met;    ///< Those of them that are no sure miss, and where they meet.
    List<float, 2 * kBrood> fractions;
  };

 private:
  Lists lists_{};
};

}  // namespace sensebench
