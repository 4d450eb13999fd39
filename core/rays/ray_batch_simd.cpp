// RayBatch's way down the tree. Highway compiles this file once for each instruction set.

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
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

constexpr std::uint32_t kIndexMask = OccluderTree::kOccluderBit - 1;
/// Fractions beyond any hit's.
constexpr float kTooCloseToCall = 2;
constexpr float kNothingMet = 3;

/// Positive floats sort as their bits do. The occluder breaks ties, so the order of the tests does not matter.
HWY_INLINE std::uint64_t meeting(float fraction, std::uint32_t occluder) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(fraction)} << 32U | occluder;
}

/// Loads `ray(lane)` as its end and the run from there to its start. Rays are followed from their ends, where their
/// hints are.
template <typename RayAt>
HWY_INLINE void load_rays(const RayAt& ray, Floats& end_x, Floats& end_y, Floats& end_z, Floats& x, Floats& y,
                          Floats& z) {
  Floats unused;
  load_columns([&](std::size_t lane) { return ray(lane).to.data(); }, end_x, end_y, end_z, unused);
  load_columns([&](std::size_t lane) { return ray(lane).from.data(); }, x, y, z, unused);
  x = hn::Sub(x, end_x);
  y = hn::Sub(y, end_y);
  z = hn::Sub(z, end_z);
}

/// Copies the chosen rays, and works out what the later steps need of each.
void prepare_rays(Lists& lists, const RayList& rays, std::span<const std::uint32_t> chosen) {
  for (std::size_t ray = 0; ray < chosen.size(); ++ray) {
    const std::size_t at = chosen[ray];
    lists.rays[ray] = {{rays.from[0][at], rays.from[1][at], rays.from[2][at], 0},
                       {rays.to[0][at], rays.to[1][at], rays.to[2][at], 0}};
  }
  for (std::size_t first = 0; first < chosen.size(); first += hn::Lanes(FloatTag())) {
    Floats end_x, end_y, end_z, x, y, z;
    load_rays([&](std::size_t lane) -> const Lists::Ray& { return lists.rays[first + lane]; }, end_x, end_y, end_z, x,
              y, z);
    set_slabs(end_x, x, first, lists.slabs[0]);
    set_slabs(end_y, y, first, lists.slabs[1]);
    set_slabs(end_z, z, first, lists.slabs[2]);
  }
  std::fill_n(lists.nearest.begin(), chosen.size(), meeting(kNothingMet, 0));
}

/// Lists in `brood` a job for each box that a visit's ray touches, and returns their number. Two loops halve the chain
/// of steps that wait for each other, so that more visits overlap.
std::size_t visit_nodes(Lists& lists, std::span<const std::uint32_t> visits, const Node* nodes) {
  const WordTag du;
  std::array<LaneSet, Lists::kRound> touched;
  for (std::size_t at = 0; at < visits.size(); ++at) {
    constexpr std::size_t kAhead = 6;
    prefetch_record(nodes[visits[std::min(at + kAhead, visits.size() - 1)] & kIndexMask]);
    touched[at] = boxes_touched(lists, visits[at] >> Lists::kRayShift, nodes[visits[at] & kIndexMask]);
  }
  std::uint32_t* out = lists.brood.data();
  for (std::size_t at = 0; at < visits.size(); ++at) {
    const Node& node = nodes[visits[at] & kIndexMask];
    const Words ray = hn::Set(du, visits[at] & ~kIndexMask);
    for (std::size_t place = 0; place < OccluderTree::kWidth; place += hn::Lanes(du)) {
      out += pack_set(du, hn::Or(ray, hn::LoadU(du, &node.links[place])),
                      touched[at] >> place & first_lanes(hn::Lanes(du)), out);
    }
  }
  return static_cast<std::size_t>(out - lists.brood.data());
}

/// Carries out the first `count` of `tests`, and keeps each ray's nearest meeting.
void meet_occluders(Lists& lists, std::size_t count, const Scene& scene) {
  const FloatTag d;
  const WordTag du;
  const Occluder* occluders = scene.tree.occluders.data();
  std::uint32_t* jobs = lists.tests.data();
  hn::StoreU(hn::Zero(du), du, jobs + count);
  std::size_t met = 0;
  for (std::size_t at = 0; at < count; ++at) prefetch_line(&occluders[jobs[at] & kIndexMask]);
  for (std::size_t first = 0; first < count; first += hn::Lanes(d)) {
    Floats end_x, end_y, end_z, x, y, z;
    load_rays([&](std::size_t lane) -> const Lists::Ray& { return lists.rays[jobs[first + lane] >> Lists::kRayShift]; },
              end_x, end_y, end_z, x, y, z);
    test_occluders(
        end_x, end_y, end_z, x, y, z,
        [&](std::size_t lane) -> const Occluder& { return occluders[jobs[first + lane] & kIndexMask]; },
        [&](Truths hit, Truths missed, Floats fraction) HWY_ATTR {
          const Truths kept = hn::AndNot(missed, hn::FirstN(d, count - first));
          pack(d, hn::IfThenElse(hit, fraction, hn::Set(d, kTooCloseToCall)), kept, &lists.fractions[met]);
          met += pack(du, hn::LoadU(du, jobs + first), hn::RebindMask(du, kept), &lists.met[met]);
        });
  }
  for (std::size_t at = 0; at < met; ++at) {
    const std::uint32_t occluder = lists.met[at] & kIndexMask;
    if (is_open(scene.doors, occluders[occluder].door)) continue;
    std::uint64_t& nearest = lists.nearest[lists.met[at] >> Lists::kRayShift];
    nearest = std::min(nearest, meeting(lists.fractions[at], occluder));
  }
}

/// Takes the first `brood` jobs of that list the rest of their way, each ray by itself. Rounds come off the top of the
/// stack, so each brood on it starts deeper in the tree than the one below, and there is at most one for each level.
void descend_singly(Lists& lists, std::size_t brood, const Scene& scene) {
  const WordTag du;
  std::uint32_t* stack = lists.visits.data();
  std::size_t waiting = 0;
  std::size_t tests = 0;
  while (true) {
    for (std::size_t first = 0; first < brood; first += hn::Lanes(du)) {
      const Words jobs = hn::LoadU(du, &lists.brood[first]);
      const auto real = hn::FirstN(du, brood - first);
      const auto at_occluder = hn::TestBit(jobs, hn::Set(du, OccluderTree::kOccluderBit));
      tests += pack(du, jobs, hn::And(at_occluder, real), &lists.tests[tests]);
      waiting += pack(du, jobs, hn::AndNot(at_occluder, real), stack + waiting);
    }
    if (tests >= Lists::kBrood || waiting == 0) meet_occluders(lists, std::exchange(tests, 0), scene);
    if (waiting == 0) return;

    const std::size_t round = std::min(waiting, Lists::kRound);
    waiting -= round;
    brood = visit_nodes(lists, {stack + waiting, round}, scene.tree.nodes.data());
  }
}

/// Takes the prepared rays through the tree. Neighbours in the list lie close together, so a vector of them starts as
/// a packet: the box round them all rules out most of a node's boxes, and each that is left meets the rays at once.
/// Where that would cost more, they go on singly (Benthin, Wald, Woop, Ernst and Mark, 2012).
void descend(Lists& lists, std::size_t rays, const Scene& scene) {
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  // One ray's visit to a node costs as much as a packet's tests of this many boxes, in halves.
  const std::size_t visit_cost = 2 * OccluderTree::kWidth / lanes + 1;
  constexpr std::size_t kLeastPacket = 4;
  struct Stop {
    const Node* node;
    LaneSet boxes;
  };
  std::array<Stop, 32> stops;

  const Node* nodes = scene.tree.nodes.data();
  std::size_t brood = 0;
  for (std::size_t first = 0; first < rays; first += lanes) {
    const std::size_t count = std::min(lanes, rays - first);
    const RayBounds bounds = bounds_of({&lists.rays[first], count});
    stops[0] = {nodes, boxes_within(bounds, *nodes)};
    for (std::size_t next = 0, end = 1; next < end; ++next) {
      if (brood + OccluderTree::kWidth * lanes > Lists::kBrood) descend_singly(lists, std::exchange(brood, 0), scene);
      const Node& node = *stops[next].node;
      const Words numbers = hn::ShiftLeft<Lists::kRayShift>(counting_from(first));
      for (LaneSet rest = stops[next].boxes; rest != 0; rest &= rest - 1) {
        const auto place = static_cast<std::size_t>(std::countr_zero(rest));
        const std::uint32_t link = node.links[place];
        const LaneSet touching = rays_touching(lists, first, node, place) & first_lanes(count);
        if (hwy::PopCount(touching) >= kLeastPacket && link < OccluderTree::kOccluderBit && end < stops.size()) {
          stops[end] = {&nodes[link], boxes_within(bounds, nodes[link])};
          if (2 * hwy::PopCount(stops[end].boxes) < visit_cost * hwy::PopCount(touching)) {
            ++end;
            continue;
          }
        }
        brood += pack_set(du, hn::Or(numbers, hn::Set(du, link)), touching, &lists.brood[brood]);
      }
    }
  }
  descend_singly(lists, brood, scene);
}

/// Lists in `clear` those of the chosen rays that nothing blocks, and returns their number. `clear` may overlap
/// `chosen` if it starts no later.
std::size_t trace_rays(Lists& lists, const RayList& rays, std::span<const std::uint32_t> chosen,
                       const std::uint32_t* hint_places, const Scene& scene, std::uint32_t* clear) {
  prepare_rays(lists, rays, chosen);
  descend(lists, chosen.size(), scene);

  std::size_t found = 0;
  std::size_t unclear = 0;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    const std::uint64_t nearest = lists.nearest[at];
    const bool met_nothing = nearest == meeting(kNothingMet, 0);
    clear[found] = lists.tests[unclear] = chosen[at];
    lists.nearest[unclear] = nearest;
    found += met_nothing ? 1 : 0;
    unclear += met_nothing ? 0 : 1;
  }
  for (std::size_t at = 0; at < unclear; ++at) {
    const std::uint32_t ray = lists.tests[at];
    const auto occluder = static_cast<std::uint32_t>(lists.nearest[at]);
    if (lists.nearest[at] >= meeting(kTooCloseToCall, 0)) {
      if (!scene.embree.blocked(rays.segment(ray), scene.doors)) clear[found++] = ray;
    } else if (!scene.hints.empty() && scene.tree.occluders[occluder].door == kNoDoor) {
      // A door is never a hint, so a hint needs no look at the doors.
      learn_hint(scene.hints[rays.hint_rows[ray]], hint_places[ray], occluder);
    }
  }
  return found;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(trace_rays);

RayBatch::RayBatch(std::size_t tree_depth) { lists_.visits.resize(tree_depth * Lists::kBrood + kSimdOverrun); }

void RayBatch::make_room_for(const RayList& rays) {
  if (open_.size() >= rays.room()) return;
  open_.resize(rays.room());
  hint_places_.resize(rays.room());
}

RayBatch::Outcome RayBatch::cast_with_embree(const RayList& rays, const Scene& scene) {
  std::size_t clear = 0;
  for (std::uint32_t ray = 0; ray < rays.size; ++ray) {
    if (!scene.embree.blocked(rays.segment(ray), scene.doors)) open_[clear++] = ray;
  }
  return {std::span(open_).first(clear), rays.size};
}

RayBatch::Outcome RayBatch::cast(const RayList& rays, const Scene& scene) {
  make_room_for(rays);
  if (!scene.tree.usable()) return cast_with_embree(rays, scene);
  assert(lists_.visits.size() > scene.tree.depth * Lists::kBrood);
  std::size_t open = rays.size;
  if (scene.hints.empty()) {
    std::iota(open_.data(), open_.data() + open, 0U);
  } else {
    open = try_hints(rays, scene.hints, scene.tree.occluders, hint_places_.data(), open_.data());
  }

  std::size_t clear = 0;
  for (std::size_t first = 0; first < open; first += Lists::kMostRays) {
    const auto chosen = std::span(open_).subspan(first, std::min(open - first, Lists::kMostRays));
    clear += HWY_DYNAMIC_DISPATCH(trace_rays)(lists_, rays, chosen, hint_places_.data(), scene, &open_[clear]);
  }
  return {std::span(open_).first(clear), open};
}

}  // namespace sensebench
#endif
