// The rays of a RayBatch against the boxes of its tree, for Highway to compile once for each instruction set.
//
// No box is lost to rounding. The part that grows with the coordinates is in the box's padding, and the part that grows
// with the ray's length is a few float steps of a fraction, which kBoxSlack covers.

#if defined(SENSEBENCH_BOX_TEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SENSEBENCH_BOX_TEST_INL
#undef SENSEBENCH_BOX_TEST_INL
#else
#define SENSEBENCH_BOX_TEST_INL
#endif

#include <array>
#include <cstddef>
#include <span>

#include <hwy/highway.h>

#include "core/base/lanes-inl.hpp"
#include "core/rays/ray_batch.hpp"

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

using Lists = RayBatch::Lists;
using Node = OccluderTree::Node;

inline constexpr float kBoxSlack = 0x1p-19F;
/// Where a node's high sides begin.
inline constexpr std::size_t kHighSides = OccluderTree::kWidth;

/// One axis of a vector of rays, which start at `origin` and go `run`.
HWY_INLINE void set_slabs(Floats origin, Floats run, std::size_t first, Lists::Slabs& slabs) {
  const FloatTag d;
  const WordTag du;
  const Floats scale = hn::Div(hn::Set(d, 1), hn::CopySignToAbs(hn::Max(hn::Abs(run), hn::Set(d, 1e-20F)), run));
  hn::StoreU(scale, d, &slabs.scale[first]);
  hn::StoreU(hn::Neg(hn::Mul(origin, scale)), d, &slabs.shift[first]);
  static_assert(kHighSides == 1U << 4U);
  hn::StoreU(hn::ShiftLeft<4>(hn::ShiftRight<31>(hn::BitCast(du, run))), du, &slabs.entry_side[first]);
}

/// One ray against all the boxes of a node.
HWY_INLINE LaneSet boxes_touched(const Lists& lists, std::size_t ray, const Node& node) {
  const FloatTag d;
  LaneSet boxes = 0;
  for (std::size_t place = 0; place < OccluderTree::kWidth; place += hn::Lanes(d)) {
    Floats enter = hn::Zero(d);
    Floats leave = hn::Set(d, 1);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Lists::Slabs& slabs = lists.slabs[axis];
      const auto fraction_at = [&](std::size_t side) HWY_ATTR {
        return hn::MulAdd(hn::LoadU(d, &node.sides[axis][side + place]), hn::Set(d, slabs.scale[ray]),
                          hn::Set(d, slabs.shift[ray]));
      };
      enter = hn::Max(enter, fraction_at(slabs.entry_side[ray]));
      leave = hn::Min(leave, fraction_at(slabs.entry_side[ray] ^ kHighSides));
    }
    boxes |= set_of(d, hn::Le(enter, hn::Add(leave, hn::Set(d, kBoxSlack)))) << place;
  }
  return boxes;
}

/// The vector of rays that starts at `first` against one box, which is not empty.
HWY_INLINE LaneSet rays_touching(const Lists& lists, std::size_t first, const Node& node, std::size_t place) {
  const FloatTag d;
  Floats enter = hn::Zero(d);
  Floats leave = hn::Set(d, 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Floats scale = hn::LoadU(d, &lists.slabs[axis].scale[first]);
    const Floats shift = hn::LoadU(d, &lists.slabs[axis].shift[first]);
    const Floats at_low = hn::MulAdd(hn::Set(d, node.sides[axis][place]), scale, shift);
    const Floats at_high = hn::MulAdd(hn::Set(d, node.sides[axis][kHighSides + place]), scale, shift);
    enter = hn::Max(enter, hn::Min(at_low, at_high));
    leave = hn::Min(leave, hn::Max(at_low, at_high));
  }
  return set_of(d, hn::Le(enter, hn::Add(leave, hn::Set(d, kBoxSlack))));
}

/// The box round some rays, by axis, with the slack that each would get singly.
struct RayBounds {
  std::array<float, 4> low, high;
};

HWY_INLINE RayBounds bounds_of(std::span<const Lists::Ray> rays) {
  const hn::CappedTag<float, 4> d;
  RayBounds bounds;
  for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(d)) {
    auto low = hn::LoadU(d, &rays.front().to[axis]);
    auto high = low;
    for (const Lists::Ray& ray : rays) {
      low = hn::Min(low, hn::Min(hn::LoadU(d, &ray.from[axis]), hn::LoadU(d, &ray.to[axis])));
      high = hn::Max(high, hn::Max(hn::LoadU(d, &ray.from[axis]), hn::LoadU(d, &ray.to[axis])));
    }
    const auto slack = hn::Mul(hn::Sub(high, low), hn::Set(d, 2 * kBoxSlack));
    hn::StoreU(hn::Sub(low, slack), d, &bounds.low[axis]);
    hn::StoreU(hn::Add(high, slack), d, &bounds.high[axis]);
  }
  return bounds;
}

/// The boxes of a node that overlap the bounds.
HWY_INLINE LaneSet boxes_within(const RayBounds& bounds, const Node& node) {
  const FloatTag d;
  LaneSet boxes = 0;
  for (std::size_t place = 0; place < OccluderTree::kWidth; place += hn::Lanes(d)) {
    const auto overlap = [&](std::size_t axis) HWY_ATTR {
      return hn::And(hn::Le(hn::LoadU(d, &node.sides[axis][place]), hn::Set(d, bounds.high[axis])),
                     hn::Ge(hn::LoadU(d, &node.sides[axis][kHighSides + place]), hn::Set(d, bounds.low[axis])));
    };
    boxes |= set_of(d, hn::And(overlap(0), hn::And(overlap(1), overlap(2)))) << place;
  }
  return boxes;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
