// RayBatch's BVH traversal. Rays are traced backwards, from the target (t = 0) to the eye (t = 1), and to the end. Of
// the hits, the one that is farthest inside its occluder's outline makes the best hint: it lasts the longest as the
// two move, and hides the target from the most observers.

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "core/base/memory.hpp"
#include "core/rays/ray_batch.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/rays/ray_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/rays/box_test-inl.hpp"
#include "core/rays/occluder_test-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

using Scene = RayBatch::Scene;

constexpr std::uint32_t kIndexMask = OccluderBvh::kOccluderBit - 1;
/// Sentinels for the nearness of a hit to its occluder's outline. Any sure hit sorts before an ambiguous one, as its
/// depth exceeds a tolerance, and that sorts before no hit.
constexpr float kAmbiguous = std::numeric_limits<float>::max();
constexpr float kNoHit = std::numeric_limits<float>::infinity();

/// Packs a hit as `nearness << 32 | occluder`, so that one integer compare orders hits: positive floats sort as their
/// bits do. The occluder breaks ties, so the order of the tests does not matter.
HWY_INLINE std::uint64_t pack_hit(float nearness, std::uint32_t occluder) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(nearness)} << 32U | occluder;
}

/// Loads `ray(lane)` as its end, the vector from there to its start, and the size of its box.
template <typename RayAt>
HWY_INLINE void load_rays(const RayAt& ray, Floats& end_x, Floats& end_y, Floats& end_z, Floats& x, Floats& y,
                          Floats& z, Floats& half_width, Floats& half_height) {
  load_columns([&](std::size_t lane) { return ray(lane).to.data(); }, end_x, end_y, end_z, half_height);
  load_columns([&](std::size_t lane) { return ray(lane).from.data(); }, x, y, z, half_width);
  x = hn::Sub(x, end_x);
  y = hn::Sub(y, end_y);
  z = hn::Sub(z, end_z);
}

/// Precomputes the slab tests of the first `count` rays.
template <bool kSweeps>
void prepare_rays(Scratch& scratch, std::size_t count) {
  for (std::size_t first = 0; first < count; first += hn::Lanes(FloatTag())) {
    Floats end_x, end_y, end_z, x, y, z, half_width, half_height;
    load_rays([&](std::size_t lane) -> const Scratch::Ray& { return scratch.rays[first + lane]; }, end_x, end_y, end_z,
              x, y, z, half_width, half_height);
    set_slabs<kSweeps>(end_x, x, half_width, first, scratch.slabs[0]);
    set_slabs<kSweeps>(end_y, y, half_height, first, scratch.slabs[1]);
    set_slabs<kSweeps>(end_z, z, half_width, first, scratch.slabs[2]);
  }
}

/// Tests each visit's ray against its node's 16 boxes, writes a child job for each box hit, and returns their count.
/// Two loops halve the dependency chain, so that more visits are in flight at once.
template <bool kSweeps>
std::size_t visit_nodes(Scratch& scratch, std::span<const std::uint32_t> visits, const Node* nodes) {
  const WordTag du;
  std::array<LaneSet, Scratch::kMaxVisits> touched;
  for (std::size_t at = 0; at < visits.size(); ++at) {
    touched[at] = boxes_touched<kSweeps>(scratch, visits[at] >> Scratch::kRayShift, nodes[visits[at] & kIndexMask]);
  }
  std::uint32_t* out = scratch.child_jobs.data();
  for (std::size_t at = 0; at < visits.size(); ++at) {
    const Node& node = nodes[visits[at] & kIndexMask];
    const Words ray = hn::Set(du, visits[at] & ~kIndexMask);
    for (std::size_t slot = 0; slot < OccluderBvh::kWidth; slot += hn::Lanes(du)) {
      out += pack_set(du, hn::Or(ray, hn::LoadU(du, &node.links[slot])),
                      touched[at] >> slot & first_lanes(hn::Lanes(du)), out);
    }
  }
  return static_cast<std::size_t>(out - scratch.child_jobs.data());
}

/// Runs the first `count` ray-occluder tests, and keeps each ray's firmest hit, or the range that each sweep touches.
template <bool kSweeps>
void intersect_occluders(Scratch& scratch, std::size_t count, const Scene& scene) {
  const FloatTag d;
  const WordTag du;
  const Occluder* occluders = scene.bvh.occluders.data();
  std::uint32_t* jobs = scratch.tests.data();
  hn::StoreU(hn::Zero(du), du, jobs + count);
  std::size_t hits = 0;
  for (std::size_t at = 0; at < count; ++at) prefetch_line(&occluders[jobs[at] & kIndexMask]);
  for (std::size_t first = 0; first < count; first += hn::Lanes(d)) {
    Floats end_x, end_y, end_z, x, y, z, half_width, half_height;
    load_rays(
        [&](std::size_t lane) -> const Scratch::Ray& { return scratch.rays[jobs[first + lane] >> Scratch::kRayShift]; },
        end_x, end_y, end_z, x, y, z, half_width, half_height);
    const auto occluder = [&](std::size_t lane) -> const Occluder& {
      return occluders[jobs[first + lane] & kIndexMask];
    };
    const auto keep = [&](FloatMask hit, FloatMask missed, Floats nearness) HWY_ATTR {
      const FloatMask kept = hn::AndNot(missed, hn::FirstN(d, count - first));
      pack(d, hn::IfThenElse(hit, nearness, hn::Set(d, kAmbiguous)), kept, &scratch.nearness[hits]);
      hits += pack(du, hn::LoadU(du, jobs + first), hn::RebindMask(du, kept), &scratch.hits[hits]);
    };
    if constexpr (kSweeps) {
      keep(hn::FirstN(d, 0), sweeps_miss(end_x, end_y, end_z, x, y, z, half_width, half_height, occluder), hn::Zero(d));
    } else {
      test_occluders(end_x, end_y, end_z, x, y, z, occluder, keep);
    }
  }
  for (std::size_t at = 0; at < hits; ++at) {
    const std::uint32_t occluder = scratch.hits[at] & kIndexMask;
    const std::uint32_t ray = scratch.hits[at] >> Scratch::kRayShift;
    if constexpr (kSweeps) {
      scratch.first_touched[ray] = std::min(scratch.first_touched[ray], occluder);
      scratch.last_touched[ray] = std::max(scratch.last_touched[ray], occluder);
    } else if (!is_open(scene.doors, occluders[occluder].door)) {
      scratch.firmest[ray] = std::min(scratch.firmest[ray], pack_hit(scratch.nearness[at], occluder));
    }
  }
}

/// Single-ray BVH traversal, from the first `child_jobs` jobs. Each round pops from the
/// top of the stack, so each group of jobs on it starts deeper in the BVH than the group below. The stack therefore
/// holds at most one group per level.
template <bool kSweeps>
void traverse_singly(Scratch& scratch, std::size_t child_jobs, const Scene& scene) {
  const WordTag du;
  std::uint32_t* stack = scratch.visits.data();
  std::size_t waiting = 0;
  std::size_t tests = 0;
  while (true) {
    for (std::size_t first = 0; first < child_jobs; first += hn::Lanes(du)) {
      const Words jobs = hn::LoadU(du, &scratch.child_jobs[first]);
      const auto real = hn::FirstN(du, child_jobs - first);
      const auto at_occluder = hn::TestBit(jobs, hn::Set(du, OccluderBvh::kOccluderBit));
      tests += pack(du, jobs, hn::And(at_occluder, real), &scratch.tests[tests]);
      waiting += pack(du, jobs, hn::AndNot(at_occluder, real), stack + waiting);
    }
    if (tests >= Scratch::kMaxChildJobs || waiting == 0)
      intersect_occluders<kSweeps>(scratch, std::exchange(tests, 0), scene);
    if (waiting == 0) return;

    const std::size_t round = std::min(waiting, Scratch::kMaxVisits);
    waiting -= round;
    child_jobs = visit_nodes<kSweeps>(scratch, {stack + waiting, round}, scene.bvh.nodes.data());
  }
}

/// Hybrid packet and single-ray traversal (Benthin, Wald, Woop, Ernst and Mark, 2012). Neighbours in the list are close
/// in space, so each SIMD vector of rays starts as a packet. The packet's bounding box culls most of a node's children,
/// and each remaining child is tested against all the rays at once. Where too few rays enter a child for that to pay,
/// they leave the packet.
void traverse_in_packets(Scratch& scratch, std::size_t rays, const Scene& scene) {
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  // The cost of one ray's visit to a node, where a packet's test of one box costs 2.
  const std::size_t visit_cost = 2 * OccluderBvh::kWidth / lanes + 1;
  constexpr std::size_t kMinPacket = 4;
  struct PacketVisit {
    const Node* node;
    LaneSet boxes;
  };
  std::array<PacketVisit, 32> queue;

  const Node* nodes = scene.bvh.nodes.data();
  std::size_t child_jobs = 0;
  for (std::size_t first = 0; first < rays; first += lanes) {
    const std::size_t count = std::min(lanes, rays - first);
    const RayBounds bounds = bounds_of({&scratch.rays[first], count});
    queue[0] = {nodes, boxes_within(bounds, *nodes)};
    for (std::size_t next = 0, end = 1; next < end; ++next) {
      if (child_jobs + OccluderBvh::kWidth * lanes > Scratch::kMaxChildJobs)
        traverse_singly<false>(scratch, std::exchange(child_jobs, 0), scene);
      const Node& node = *queue[next].node;
      const Words numbers = hn::ShiftLeft<Scratch::kRayShift>(counting_from(first));
      for (LaneSet rest = queue[next].boxes; rest != 0; rest &= rest - 1) {
        const auto slot = static_cast<std::size_t>(std::countr_zero(rest));
        const std::uint32_t link = node.links[slot];
        const LaneSet touching = rays_touching(scratch, first, node, slot) & first_lanes(count);
        if (hwy::PopCount(touching) >= kMinPacket && link < OccluderBvh::kOccluderBit && end < queue.size()) {
          queue[end] = {&nodes[link], boxes_within(bounds, nodes[link])};
          if (2 * hwy::PopCount(queue[end].boxes) < visit_cost * hwy::PopCount(touching)) {
            ++end;
            continue;
          }
        }
        child_jobs += pack_set(du, hn::Or(numbers, hn::Set(du, link)), touching, &scratch.child_jobs[child_jobs]);
      }
    }
  }
  traverse_singly<false>(scratch, child_jobs, scene);
}

/// Writes the chosen rays that nothing blocks to `clear`, and returns their count. `clear` may overlap `chosen` if it
/// starts no later.
std::size_t trace_rays(Scratch& scratch, const RayList& rays, std::span<const std::uint32_t> chosen,
                       const std::uint32_t* hint_slots, const Scene& scene, std::uint32_t* clear,
                       std::span<std::uint32_t> blockers, const std::uint32_t* subtrees) {
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    const auto [from, to] = rays.segment(chosen[at]);
    scratch.rays[at] = {{from.x, from.y, from.z, 0}, {to.x, to.y, to.z, 0}};
  }
  prepare_rays<false>(scratch, chosen.size());
  std::fill_n(scratch.firmest.begin(), chosen.size(), pack_hit(kNoHit, 0));
  if (subtrees == nullptr) {
    traverse_in_packets(scratch, chosen.size(), scene);
  } else {
    for (std::uint32_t ray = 0; ray < chosen.size(); ++ray)
      scratch.child_jobs[ray] = ray << Scratch::kRayShift | subtrees[ray];
    traverse_singly<false>(scratch, chosen.size(), scene);
  }

  // A branchless partition: clear rays go to `clear`, and the others to `tests`, which is free by now.
  std::size_t found = 0;
  std::size_t unclear = 0;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    const std::uint64_t firmest = scratch.firmest[at];
    const bool no_hit = firmest == pack_hit(kNoHit, 0);
    clear[found] = scratch.tests[unclear] = chosen[at];
    scratch.firmest[unclear] = firmest;
    found += no_hit ? 1 : 0;
    unclear += no_hit ? 0 : 1;
  }
  for (std::size_t at = 0; at < unclear; ++at) {
    const std::uint32_t ray = scratch.tests[at];
    const auto occluder = static_cast<std::uint32_t>(scratch.firmest[at]);
    if (scratch.firmest[at] >= pack_hit(kAmbiguous, 0)) {
      if (!scene.embree.blocked(rays.segment(ray), scene.doors)) clear[found++] = ray;
    } else if (scene.bvh.occluders[occluder].door == kNoDoor) {
      // Doors are never cached, so a hint holds whichever doors are open.
      if (!scene.hints.empty()) learn_hint(scene.hints[rays.hint_rows[ray]], hint_slots[ray], occluder);
      if (!blockers.empty()) blockers[ray] = occluder;
    }
  }
  return found;
}

/// Takes Scratch::kMaxRays sweeps at most.
void sweep_boxes(Scratch& scratch, std::span<const RayBatch::Sweep> sweeps, const Scene& scene,
                 std::uint32_t* touches) {
  const std::size_t count = sweeps.size();
  // Not by std::bit_cast, whose copy through the stack stalls on each.
  static_assert(sizeof(Scratch::Ray) == sizeof(RayBatch::Sweep));
  std::memcpy(scratch.rays.data(), sweeps.data(), sweeps.size_bytes());
  prepare_rays<true>(scratch, count);
  std::fill_n(scratch.first_touched.begin(), count, kIndexMask);
  std::fill_n(scratch.last_touched.begin(), count, 0);
  for (std::uint32_t ray = 0; ray < count; ++ray)
    scratch.child_jobs[ray] = ray << Scratch::kRayShift | OccluderBvh::kRoot;
  traverse_singly<true>(scratch, count, scene);
  // With no touch, both ends are the dummy.
  for (std::size_t at = 0; at < count; ++at) {
    const std::uint32_t last = scratch.last_touched[at];
    touches[at] = scene.bvh.subtree_of(std::min(scratch.first_touched[at], last), last);
  }
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(trace_rays);
HWY_EXPORT(sweep_boxes);

RayBatch::RayBatch(std::size_t bvh_depth) { scratch_.visits.resize(bvh_depth * Scratch::kMaxChildJobs + kSimdOverrun); }

void RayBatch::make_room_for(const RayList& rays) {
  if (unresolved_.size() >= rays.room()) return;
  unresolved_.resize(rays.room());
  hint_slots_.resize(rays.room());
  touches_.resize(rays.room());
}

RayBatch::Outcome RayBatch::cast_with_embree(const RayList& rays, const Scene& scene) {
  std::size_t clear = 0;
  for (std::uint32_t ray = 0; ray < rays.size; ++ray) {
    if (!scene.embree.blocked(rays.segment(ray), scene.doors)) unresolved_[clear++] = ray;
  }
  return {std::span(unresolved_).first(clear), rays.size};
}

RayBatch::Outcome RayBatch::cast(const RayList& rays, const Scene& scene) {
  make_room_for(rays);
  if (!scene.bvh.usable()) return cast_with_embree(rays, scene);
  const std::span<const std::uint32_t> unresolved = try_direction_hints(rays, scene);
  return {trace(rays, unresolved, scene), unresolved.size()};
}

std::span<const std::uint32_t> RayBatch::try_direction_hints(const RayList& rays, const Scene& scene) {
  make_room_for(rays);
  const std::span<std::uint32_t> unresolved = std::span(unresolved_).first(rays.size);
  if (!scene.hints.empty())
    return unresolved.first(try_hints(rays, scene.hints, scene.bvh.occluders, hint_slots_.data(), unresolved.data()));
  std::iota(unresolved.begin(), unresolved.end(), 0U);
  return unresolved;
}

std::span<const std::uint32_t> RayBatch::try_occluders(const RayList& rays, std::span<const std::uint32_t> chosen,
                                                       std::span<const std::uint32_t> occluders,
                                                       const OccluderBvh& bvh) {
  return std::span(unresolved_).first(try_own_hints(rays, chosen, occluders, bvh.occluders, unresolved_.data()));
}

std::span<const std::uint32_t> RayBatch::trace(const RayList& rays, std::span<const std::uint32_t> chosen,
                                               const Scene& scene, std::span<std::uint32_t> blockers,
                                               std::span<const std::uint32_t> subtrees) {
  assert(scratch_.visits.size() > scene.bvh.depth * Scratch::kMaxChildJobs);
  std::size_t clear = 0;
  for (std::size_t first = 0; first < chosen.size(); first += Scratch::kMaxRays) {
    const auto some = chosen.subspan(first, std::min(chosen.size() - first, Scratch::kMaxRays));
    clear += HWY_DYNAMIC_DISPATCH(trace_rays)(scratch_, rays, some, hint_slots_.data(), scene, &unresolved_[clear],
                                              blockers, subtrees.empty() ? nullptr : &subtrees[first]);
  }
  return std::span(unresolved_).first(clear);
}

std::span<const std::uint32_t> RayBatch::sweep(std::span<const Sweep> sweeps, const Scene& scene) {
  touches_.resize(std::max(touches_.size(), sweeps.size()));
  for (std::size_t first = 0; first < sweeps.size(); first += Scratch::kMaxRays) {
    const auto some = sweeps.subspan(first, std::min(sweeps.size() - first, Scratch::kMaxRays));
    HWY_DYNAMIC_DISPATCH(sweep_boxes)(scratch_, some, scene, &touches_[first]);
  }
  return std::span(touches_).first(sweeps.size());
}

}  // namespace sensebench
#endif
