// Ray-box slab tests (Kay and Kajiya, 1986) for RayBatch.
//
// They are conservative: rounding never culls a box that a ray touches. The error that grows with the coordinates is
// covered by the padding of the BVH's boxes. The error that grows with the ray's length is a few ULPs of t, which
// kBoxEpsilon covers.
//
// With kSweeps, a ray stands for a box that moves along it. That is a ray against boxes that have grown by its size.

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

using Scratch = RayBatch::Scratch;
using Node = OccluderBvh::Node;

inline constexpr float kBoxEpsilon = 0x1p-19F;
/// The offset of the max planes in Node::sides.
inline constexpr std::size_t kHighSides = OccluderBvh::kWidth;

// Floats that are not negative sort as their bits do, and negative ones sort below them. Integers compare in one
// cycle and leave the multipliers free. An entry is 0 at least, so it is exact. Of two exits before 0, the later may
// be kept, which can only let a box through.
HWY_INLINE Floats later_of(Floats a, Floats b) {
  const hn::RebindToSigned<FloatTag> di;
  return hn::BitCast(FloatTag(), hn::Max(hn::BitCast(di, a), hn::BitCast(di, b)));
}
HWY_INLINE Floats earlier_of(Floats a, Floats b) {
  const hn::RebindToSigned<FloatTag> di;
  return hn::BitCast(FloatTag(), hn::Min(hn::BitCast(di, a), hn::BitCast(di, b)));
}

/// Precomputes one axis of the slab test for a vector of rays.
template <bool kSweeps>
HWY_INLINE void set_slabs(Floats origin, Floats run, Floats half_size, std::size_t first, Scratch::Slabs& slabs) {
  const FloatTag d;
  const WordTag du;
  const Floats scale = hn::Div(hn::Set(d, 1), hn::CopySignToAbs(hn::Max(hn::Abs(run), hn::Set(d, 1e-20F)), run));
  hn::StoreU(scale, d, &slabs.scale[first]);
  const Floats shift = hn::Neg(hn::Mul(origin, scale));
  // A box reaches a plane before its centre does, and leaves it as much later.
  const Floats lead = hn::Mul(hn::Abs(scale), half_size);
  hn::StoreU(kSweeps ? hn::Sub(shift, lead) : shift, d, &slabs.shift[first]);
  if constexpr (kSweeps) hn::StoreU(hn::Add(shift, lead), d, &slabs.exit_shift[first]);
  static_assert(kHighSides == 1U << 4U);
  hn::StoreU(hn::ShiftLeft<4>(hn::ShiftRight<31>(hn::BitCast(du, run))), du, &slabs.entry_side[first]);
}

/// One ray against all the boxes of a node.
template <bool kSweeps>
HWY_INLINE LaneSet boxes_touched(const Scratch& scratch, std::size_t ray, const Node& node) {
  const FloatTag d;
  LaneSet boxes = 0;
  for (std::size_t slot = 0; slot < OccluderBvh::kWidth; slot += hn::Lanes(d)) {
    Floats enter = hn::Zero(d);
    Floats leave = hn::Set(d, 1);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Scratch::Slabs& slabs = scratch.slabs[axis];
      const auto fraction_at = [&](std::size_t side, float shift) HWY_ATTR {
        return hn::MulAdd(hn::LoadU(d, &node.sides[axis][side + slot]), hn::Set(d, slabs.scale[ray]),
                          hn::Set(d, shift));
      };
      enter = later_of(enter, fraction_at(slabs.entry_side[ray], slabs.shift[ray]));
      leave = earlier_of(
          leave, fraction_at(slabs.entry_side[ray] ^ kHighSides, kSweeps ? slabs.exit_shift[ray] : slabs.shift[ray]));
    }
    boxes |= set_of(d, hn::Le(enter, hn::Add(leave, hn::Set(d, kBoxEpsilon)))) << slot;
  }
  return boxes;
}

/// The vector of rays that starts at `first` against one box, which is not empty.
HWY_INLINE LaneSet rays_touching(const Scratch& scratch, std::size_t first, const Node& node, std::size_t slot) {
  const FloatTag d;
  Floats enter = hn::Zero(d);
  Floats leave = hn::Set(d, 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Floats scale = hn::LoadU(d, &scratch.slabs[axis].scale[first]);
    const Floats shift = hn::LoadU(d, &scratch.slabs[axis].shift[first]);
    const Floats at_low = hn::MulAdd(hn::Set(d, node.sides[axis][slot]), scale, shift);
    const Floats at_high = hn::MulAdd(hn::Set(d, node.sides[axis][kHighSides + slot]), scale, shift);
    enter = hn::Max(enter, hn::Min(at_low, at_high));
    leave = hn::Min(leave, hn::Max(at_low, at_high));
  }
  return set_of(d, hn::Le(enter, hn::Add(leave, hn::Set(d, kBoxEpsilon))));
}

/// A packet's bounding box, padded by the epsilon that each ray would get by itself.
struct RayBounds {
  std::array<float, 4> low, high;
};

HWY_INLINE RayBounds bounds_of(std::span<const Scratch::Ray> rays) {
  const hn::CappedTag<float, 4> d;
  RayBounds bounds;
  for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(d)) {
    auto low = hn::LoadU(d, &rays.front().to[axis]);
    auto high = low;
    for (const Scratch::Ray& ray : rays) {
      low = hn::Min(low, hn::Min(hn::LoadU(d, &ray.from[axis]), hn::LoadU(d, &ray.to[axis])));
      high = hn::Max(high, hn::Max(hn::LoadU(d, &ray.from[axis]), hn::LoadU(d, &ray.to[axis])));
    }
    const auto slack = hn::Mul(hn::Sub(high, low), hn::Set(d, 2 * kBoxEpsilon));
    hn::StoreU(hn::Sub(low, slack), d, &bounds.low[axis]);
    hn::StoreU(hn::Add(high, slack), d, &bounds.high[axis]);
  }
  return bounds;
}

/// The boxes of a node that overlap the bounds.
HWY_INLINE LaneSet boxes_within(const RayBounds& bounds, const Node& node) {
  const FloatTag d;
  LaneSet boxes = 0;
  for (std::size_t slot = 0; slot < OccluderBvh::kWidth; slot += hn::Lanes(d)) {
    const auto overlap = [&](std::size_t axis) HWY_ATTR {
      return hn::And(hn::Le(hn::LoadU(d, &node.sides[axis][slot]), hn::Set(d, bounds.high[axis])),
                     hn::Ge(hn::LoadU(d, &node.sides[axis][kHighSides + slot]), hn::Set(d, bounds.low[axis])));
    };
    boxes |= set_of(d, hn::And(overlap(0), hn::And(overlap(1), overlap(2)))) << slot;
  }
  return boxes;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
