// A vector of rays against a vector of occluders, for Highway to compile once for each instruction set.

#if defined(SENSEBENCH_OCCLUDER_TEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SENSEBENCH_OCCLUDER_TEST_INL
#undef SENSEBENCH_OCCLUDER_TEST_INL
#else
#define SENSEBENCH_OCCLUDER_TEST_INL
#endif

#include <cstddef>

#include <hwy/highway.h>

#include "core/base/lanes-inl.hpp"
#include "core/rays/crossing.hpp"
#include "core/rays/occluders.hpp"

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

HWY_INLINE Floats size_of(Floats x, Floats y, Floats z) { return hn::Add(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Abs(z)); }

/// Tests rays, each given by its end and the run from there to its start, against `occluder(lane)`. It calls
/// `report(hit, missed, fraction)`, with the fraction taken from the end. A lane that is neither a hit nor a miss is
/// too close to call, and so is any NaN.
///
/// Why a call is safe. Let `doubt` bound how far rounding and warp can move the ray against the real triangles.
/// - The ends' heights over the plane are right to within `doubt`. Beyond it on one side, the ray misses. A hit
///   needs `clearance` on both sides, so that it is in no free end and the ray does not run along the plane.
/// - Where the ray's line meets the plane, u * |climb| is a polynomial in the inputs, with no division to magnify
///   errors. It is the distance between that line and an edge, times at most steepness * length, and likewise for the
///   other edges. So beyond `tolerance` the line is further than `doubt` from the rim, on the side that the sign says.
/// - If `climb` is so small that its sign may be wrong, a line inside the rim has all those values within |climb| of
///   zero, which is less than `tolerance`.
template <typename OccluderAt, typename Report>
HWY_INLINE void test_occluders(Floats end_x, Floats end_y, Floats end_z, Floats run_x, Floats run_y, Floats run_z,
                               const OccluderAt& occluder, const Report& report) {
  const FloatTag d;
  Floats x, y, z, unused, own_doubt, steepness, is_triangle;
  load_columns([&](std::size_t lane) { return &occluder(lane).corner.x; }, x, y, z, own_doubt);
  end_x = hn::Sub(end_x, x);
  end_y = hn::Sub(end_y, y);
  end_z = hn::Sub(end_z, z);
  const Floats length = size_of(run_x, run_y, run_z);
  const Floats doubt =
      hn::MulAdd(hn::Add(size_of(end_x, end_y, end_z), length), hn::Set(d, Occluder::kRounding), own_doubt);

  load_columns([&](std::size_t lane) { return &occluder(lane).normal.x; }, x, y, z, steepness);
  const Floats height = hn::MulAdd(x, end_x, hn::MulAdd(y, end_y, hn::Mul(z, end_z)));
  const Floats climb = hn::MulAdd(x, run_x, hn::MulAdd(y, run_y, hn::Mul(z, run_z)));
  const Floats other_height = hn::Add(height, climb);
  const Floats span = hn::Abs(climb);
  const Floats approach = hn::Xor(hn::Neg(height), hn::Xor(climb, span));  // The fraction, times `span`.

  load_columns([&](std::size_t lane) { return &occluder(lane).to_u.x; }, x, y, z, is_triangle);
  const Floats u = hn::MulAdd(hn::MulAdd(x, end_x, hn::MulAdd(y, end_y, hn::Mul(z, end_z))), span,
                              hn::Mul(hn::MulAdd(x, run_x, hn::MulAdd(y, run_y, hn::Mul(z, run_z))), approach));
  load_columns([&](std::size_t lane) { return &occluder(lane).to_v.x; }, x, y, z, unused);
  const Floats v = hn::MulAdd(hn::MulAdd(x, end_x, hn::MulAdd(y, end_y, hn::Mul(z, end_z))), span,
                              hn::Mul(hn::MulAdd(x, run_x, hn::MulAdd(y, run_y, hn::Mul(z, run_z))), approach));
  // The far edges are at u = 1 and v = 1, or for a triangle at u + v = 1.
  const Floats near_edges = hn::Min(u, v);
  const Floats far_edges = hn::Sub(span, hn::MulAdd(is_triangle, near_edges, hn::Max(u, v)));
  const Floats depth = hn::Min(near_edges, far_edges);
  const Floats tolerance = hn::Mul(hn::Mul(steepness, length), hn::Add(doubt, doubt));

  const Floats straddle = hn::Min(hn::Max(height, other_height), hn::Neg(hn::Min(height, other_height)));
  const Floats clearance = hn::MulAdd(span, hn::Set(d, kFreeEndShare), hn::Add(doubt, hn::Set(d, kCoplanarM)));
  report(hn::And(hn::Gt(straddle, clearance), hn::Gt(depth, tolerance)),
         hn::Or(hn::Lt(straddle, hn::Neg(doubt)), hn::Lt(depth, hn::Neg(tolerance))), hn::Div(approach, span));
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
