#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/rays/hints.hpp"
#include "core/rays/occluder_bvh.hpp"
#include "core/rays/ray_list.hpp"
#include "core/rays/rays.hpp"

namespace sensebench {

/// Line-of-sight tests for a list of segments, with the same answers as RayScene::blocked(). It is a ray stream tracer:
/// each stage takes hundreds of rays, so few branches are mispredicted and cache misses overlap.
///
/// 1. Each ray is tested against its hint, a cached occluder. That settles most blocked rays (hints.hpp).
/// 2. The rest traverse the BVH, as packets and then singly. A ray's firmest hit becomes its new hint.
/// 3. Embree decides the few ambiguous rays, which pass within rounding error of an edge or end on a face.
///
/// It is exact because stages 1 and 2 accept only hits and misses that rounding cannot change (occluder_test-inl.hpp).
class RayBatch {
 public:
  struct Scene {
    const OccluderBvh& bvh;
    const RayScene& embree;  ///< Of the same blockers.
    OpenDoors doors;
    std::span<HintRow> hints;  ///< If empty, every ray traverses the BVH.
  };

  /// An upright box, square in plan, whose centre moves along a segment.
  struct Sweep {
    Vec3 from;
    float half_width_m = 0;
    Vec3 to;
    float half_height_m = 0;
  };

  struct Outcome {
    std::span<const std::uint32_t> clear;  ///< Into the list.
    std::size_t traced = 0;                ///< The rays that no hint settled.
  };

  /// Sizes the traversal stack for BVHs up to this depth.
  explicit RayBatch(std::size_t bvh_depth);

  /// After this, cast() allocates nothing for a list with as much room.
  void make_room_for(const RayList& rays);
  /// If the BVH is not usable(), Embree takes every ray.
  Outcome cast(const RayList& rays, const Scene& scene);

  // The stages, for a caller with a cache of its own and a usable BVH. Each result holds until the next call.

  /// Stage 1. Returns the rays that are not surely blocked.
  std::span<const std::uint32_t> try_direction_hints(const RayList& rays, const Scene& scene);
  /// The same for the chosen rays, each against the one at its place in `occluders`, which must be no door.
  std::span<const std::uint32_t> try_occluders(const RayList& rays, std::span<const std::uint32_t> chosen,
                                               std::span<const std::uint32_t> occluders, const OccluderBvh& bvh);
  /// Stages 2 and 3, after stage 1. Returns the clear rays. Unless `blockers` is empty, `blockers[ray]` becomes an
  /// occluder that surely blocks the ray and is no door, where there is one. Unless `subtrees` is empty, each chosen
  /// ray meets only the occluders below the link at its place there.
  std::span<const std::uint32_t> trace(const RayList& rays, std::span<const std::uint32_t> chosen, const Scene& scene,
                                       std::span<std::uint32_t> blockers = {},
                                       std::span<const std::uint32_t> subtrees = {});
  /// For each sweep, gives the link to a subtree that holds every occluder that it may touch, open doors
  /// included, or OccluderBvh::kNothing.
  std::span<const std::uint32_t> sweep(std::span<const Sweep> sweeps, const Scene& scene);

  std::size_t memory_bytes() const {
    return sizeof(*this) + heap_bytes(scratch_.visits, hint_slots_, unresolved_, touches_);
  }

  /// The buffers between the stages of traversal. A *job* is one ray at one node or occluder, packed as `ray <<
  /// kRayShift | link`.
  struct Scratch {
    static constexpr std::size_t kMaxRays = 256;
    static constexpr std::uint32_t kRayShift = 24;
    /// The most node visits that one round pops from the stack, and the most child jobs that they can produce.
    static constexpr std::size_t kMaxVisits = 256;
    static constexpr std::size_t kMaxChildJobs = kMaxVisits * OccluderBvh::kWidth;

    template <typename T, std::size_t kSize = kMaxRays>
    using List = std::array<T, kSize + kSimdOverrun>;

    /// By axis, and laid out as a Sweep, so that each end is one load.
    struct alignas(32) Ray {
      std::array<float, 4> from, to;
    };

    /// One axis of the rays, ready for the slab test: a ray reaches coordinate c at t = c * scale + shift.
    struct alignas(64) Slabs {
      List<float> scale, shift;
      List<float> exit_shift;          ///< In a sweep, `shift` is for the box's front and this for its back.
      List<std::uint32_t> entry_side;  ///< Offset in Node::sides of the planes that the ray enters by.
    };

    List<Ray> rays;
    std::array<Slabs, 3> slabs;
    List<std::uint64_t> firmest;                      ///< By ray: its best hit, from pack_hit().
    List<std::uint32_t> first_touched, last_touched;  ///< By sweep: the range of the occluders that it may touch.
    std::vector<std::uint32_t> visits;                ///< A stack of jobs at nodes.
    List<std::uint32_t, kMaxChildJobs> child_jobs;    ///< The output of one round of visits.
    List<std::uint32_t, 2 * kMaxChildJobs> tests;     ///< Jobs at occluders.
    List<std::uint32_t, 2 * kMaxChildJobs> hits;      ///< The tests that hit or were ambiguous.
    List<float, 2 * kMaxChildJobs> nearness;          ///< Of each hit, to its outline.
  };

 private:
  Outcome cast_with_embree(const RayList& rays, const Scene& scene);

  Scratch scratch_{};
  std::vector<std::uint32_t> hint_slots_;  ///< By ray: the slot of its direction in its HintRow.
  std::vector<std::uint32_t> unresolved_;  ///< The rays that are not known to be blocked.
  std::vector<std::uint32_t> touches_;
};

}  // namespace sensebench
