// The steps of RayBatch::cast(). Highway compiles this file once for each instruction set.

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "core/space/ray_batch.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/space/ray_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/space/occluder_test-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

using Lists = RayBatch::Lists;
using Scene = RayBatch::Scene;

constexpr std::uint32_t kIndexMask = OccluderTree::kOccluderBit - 1;
/// Fractions beyond any hit's.
constexpr float kTooCloseToCall = 2;
constexpr float kNothingMet = 3;

/// Positive floats sort as their bits do. The occluder breaks ties, so the order of the tests does not matter.
HWY_INLINE std::uint64_t meeting(float fraction, std::uint32_t occluder) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(fraction)} << 32U | occluder;
}

/// A row has 128 directions in plan for rays on one storey, then 64 for those from below and 64 from above.
HWY_INLINE Words hint_place(Floats x, Floats y, Floats z) {
  const FloatTag d;
  const WordTag du;
  // Once round a square that stands on its corner, from 0 to 128.
  const Floats side = hn::Div(hn::Mul(z, hn::Set(d, 32)), hn::Add(hn::Add(hn::Abs(x), hn::Abs(z)), hn::Set(d, 1e-20F)));
  const Floats round =
      hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Sub(hn::Set(d, 96), side), hn::Add(hn::Set(d, 32), side));
  const Floats steep =
      hn::MulAdd(round, hn::Set(d, 0.5F), hn::IfThenElse(hn::Lt(y, hn::Zero(d)), hn::Set(d, 128), hn::Set(d, 192)));
  const Floats place = hn::IfThenElse(hn::Lt(hn::Abs(y), hn::Set(d, 2)), round, steep);
  return hn::And(hn::BitCast(du, hn::ConvertTo(hn::RebindToSigned<FloatTag>(), place)), hn::Set(du, 255));
}

/// One axis of a vector of rays, which start at `origin` and go `run`.
HWY_INLINE void set_slabs(Floats origin, Floats run, std::size_t first, Lists::Slabs& slabs) {
  const FloatTag d;
  const WordTag du;
  const Floats scale = hn::Div(hn::Set(d, 1), hn::CopySignToAbs(hn::Max(hn::Abs(run), hn::Set(d, 1e-20F)), run));
  hn::StoreU(scale, d, &slabs.scale[first]);
  hn::StoreU(hn::Neg(hn::Mul(origin, scale)), d, &slabs.shift[first]);
  static_assert(OccluderTree::kWidth == 1U << 4U);
  hn::StoreU(hn::ShiftLeft<4>(hn::ShiftRight<31>(hn::BitCast(du, run))), du, &slabs.entry_side[first]);
}

/// Works out what the later steps need of each ray. They take it from its end, where its hint is.
void prepare_rays(Lists& lists, std::size_t count) {
  const WordTag du;
  for (std::size_t first = 0; first < count; first += hn::Lanes(du)) {
    const RayBatch::Ray* rays = &lists.rays[first];
    Floats from_x, from_y, from_z, to_x, to_y, to_z, unused;
    load_columns([&](std::size_t lane) { return &rays[lane].from.x; }, from_x, from_y, from_z, unused);
    load_columns([&](std::size_t lane) { return &rays[lane].to.x; }, to_x, to_y, to_z, unused);
    const Floats x = hn::Sub(from_x, to_x);
    const Floats y = hn::Sub(from_y, to_y);
    const Floats z = hn::Sub(from_z, to_z);
    hn::StoreU(hint_place(x, y, z), du, &lists.hint_places[first]);
    set_slabs(to_x, x, first, lists.slabs[0]);
    set_slabs(to_y, y, first, lists.slabs[1]);
    set_slabs(to_z, z, first, lists.slabs[2]);
  }
  std::fill_n(lists.nearest.begin(), count, meeting(kNothingMet, 0));
}

/// Lists in `open` the rays that their hints do not block, and returns their number.
std::size_t try_hints(Lists& lists, std::size_t count, const Scene& scene) {
  const WordTag du;
  const std::size_t lanes = hn::Lanes(du);
  const Occluder* occluders = scene.tree.occluders.data();
  std::uint32_t* hinted = lists.tests.data();
  for (std::size_t ray = 0; ray < count; ++ray) {
    hinted[ray] = scene.hints[lists.rays[ray].hint_row][lists.hint_places[ray]];
    __builtin_prefetch(&occluders[hinted[ray]]);
  }
  hn::StoreU(hn::Zero(du), du, hinted + count);

  std::size_t open = 0;
  for (std::size_t first = 0; first < count; first += lanes) {
    test_occluders([&](std::size_t lane) -> const RayBatch::Ray& { return lists.rays[first + lane]; },
                   [&](std::size_t lane) -> const Occluder& { return occluders[hinted[first + lane]]; },
                   [&](Truths hit, Truths /*missed*/, Floats /*fraction*/) HWY_ATTR {
                     const auto still_open = hn::AndNot(hn::RebindMask(du, hit), hn::FirstN(du, count - first));
                     open += pack(du, counting_from(first), still_open, &lists.open[open]);
                   });
  }
  return open;
}

/// Lists in `brood` a job for each box that a visit's ray touches, and returns their number. No box is lost to
/// rounding: the part that grows with the coordinates is in the box's padding, and the part that grows with the ray's
/// length is a few float steps of a fraction, which `slack` covers.
std::size_t visit_nodes(Lists& lists, std::span<const std::uint32_t> visits, const OccluderTree::Node* nodes) {
  const FloatTag d;
  const WordTag du;
  const Floats slack = hn::Set(d, 0x1p-19F);
  std::uint32_t* out = lists.brood.data();
  for (const std::uint32_t job : visits) {
    const OccluderTree::Node& node = nodes[job & kIndexMask];
    const std::size_t ray = job >> Lists::kRayShift;
    // Read before anything is written, or the compiler would read them again for each vector of boxes.
    std::array<float, 3> scale, shift;
    std::array<std::size_t, 3> entry;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      scale[axis] = lists.slabs[axis].scale[ray];
      shift[axis] = lists.slabs[axis].shift[ray];
      entry[axis] = lists.slabs[axis].entry_side[ray];
    }
    for (std::size_t place = 0; place < OccluderTree::kWidth; place += hn::Lanes(d)) {
      Floats enter = hn::Zero(d);
      Floats leave = hn::Set(d, 1);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto fraction_at = [&](std::size_t side) HWY_ATTR {
          return hn::MulAdd(hn::LoadU(d, &node.sides[axis][side + place]), hn::Set(d, scale[axis]),
                            hn::Set(d, shift[axis]));
        };
        enter = hn::Max(enter, fraction_at(entry[axis]));
        leave = hn::Min(leave, fraction_at(entry[axis] ^ OccluderTree::kWidth));
      }
      const Words jobs = hn::Or(hn::LoadU(du, &node.links[place]), hn::Set(du, job & ~kIndexMask));
      out += pack(du, jobs, hn::RebindMask(du, hn::Le(enter, hn::Add(leave, slack))), out);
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
  for (std::size_t first = 0; first < count; first += hn::Lanes(d)) {
    test_occluders(
        [&](std::size_t lane) -> const RayBatch::Ray& { return lists.rays[jobs[first + lane] >> Lists::kRayShift]; },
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

/// Takes the open rays through the tree. Rounds come off the top of the stack, which so holds at most one brood for
/// each level of the tree.
void trace_open(Lists& lists, std::size_t open, const Scene& scene) {
  const WordTag du;
  std::uint32_t* stack = lists.visits.data();
  for (std::size_t at = 0; at < open; ++at) stack[at] = lists.open[at] << Lists::kRayShift;
  std::size_t waiting = open;
  std::size_t tests = 0;
  while (waiting > 0) {
    const std::size_t round = std::min(waiting, Lists::kRound);
    waiting -= round;
    const std::size_t brood = visit_nodes(lists, {stack + waiting, round}, scene.tree.nodes.data());
    for (std::size_t first = 0; first < brood; first += hn::Lanes(du)) {
      const Words jobs = hn::LoadU(du, &lists.brood[first]);
      const auto real = hn::FirstN(du, brood - first);
      const auto at_occluder = hn::TestBit(jobs, hn::Set(du, OccluderTree::kOccluderBit));
      tests += pack(du, jobs, hn::And(at_occluder, real), &lists.tests[tests]);
      waiting += pack(du, jobs, hn::AndNot(at_occluder, real), stack + waiting);
    }
    if (tests >= Lists::kBrood || waiting == 0) meet_occluders(lists, std::exchange(tests, 0), scene);
  }
}

RayBatch::Outcome cast_batch(Lists& lists, std::size_t count, const Scene& scene) {
  prepare_rays(lists, count);
  const std::size_t open = try_hints(lists, count, scene);
  trace_open(lists, open, scene);

  std::size_t clear = 0;
  std::size_t unclear = 0;
  for (std::size_t at = 0; at < open; ++at) {
    const std::uint32_t ray = lists.open[at];
    const bool met_nothing = lists.nearest[ray] == meeting(kNothingMet, 0);
    lists.open[clear] = lists.tests[unclear] = ray;
    clear += met_nothing ? 1 : 0;
    unclear += met_nothing ? 0 : 1;
  }
  for (const std::uint32_t number : std::span(lists.tests).first(unclear)) {
    const RayBatch::Ray& ray = lists.rays[number];
    const auto occluder = static_cast<std::uint32_t>(lists.nearest[number]);
    if (lists.nearest[number] >= meeting(kTooCloseToCall, 0)) {
      if (!scene.embree.blocked({ray.from, ray.to}, scene.doors)) lists.open[clear++] = number;
    } else if (scene.tree.occluders[occluder].door == kNoDoor) {
      // A door is never a hint, so a hint needs no look at the doors.
      scene.hints[ray.hint_row][lists.hint_places[number]] = occluder;
    }
  }
  return {std::span(lists.open).first(clear), open};
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(cast_batch);

RayBatch::RayBatch(std::size_t tree_depth) { lists_.visits.resize(kCapacity + tree_depth * Lists::kBrood + kOverrun); }

RayBatch::Outcome RayBatch::cast(std::size_t count, const Scene& scene) {
  assert(count <= kCapacity && scene.tree.usable() && lists_.visits.size() > scene.tree.depth * Lists::kBrood);
  return HWY_DYNAMIC_DISPATCH(cast_batch)(lists_, count, scene);
}

}  // namespace sensebench
#endif
