// The ray-parallelogram test, one ray and one occluder per SIMD lane.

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

/// Tests rays, each given as its end and the vector from there to its start, against `occluder(lane)`, and calls
/// `report(hit, missed, nearness)`. For a hit, 1 / nearness is about how far the ray is inside the occluder's outline,
/// times its length. It is a filtered predicate: a lane that is neither a sure hit nor a sure miss, as with any NaN, is
/// ambiguous and is left to the caller.
///
///       start o                   `height`, `other_height`  signed distances of the two ends from the plane
///              \                  `climb`                   their difference; `span` is its magnitude
///      +--------x-----+           `u`, `v`                  where the line meets the plane, times `span`
///                \                `depth`                   how far inside the nearest edge that is, in u and v
///                 o end           `straddle`                the nearer end's distance; below 0 if on one side
///
/// Why a sure answer is right. `epsilon` bounds how far rounding and warp can move the ray against the real triangles.
/// - The heights are right to within `epsilon`. If both ends are further than that on one side, the ray misses. A hit
///   needs `clearance` on both sides, which rules out a hit in a free end and a ray along the plane (crossing.hpp).
/// - u and v are polynomials in the inputs, with no division to magnify errors. Each is the distance between the ray's
///   line and an edge, times at most uv_gradient * length, and likewise for the far edges. So beyond `tolerance` the
///   line is more than `epsilon` from the outline, on the side that the sign says.
/// - If `climb` is so small that its sign may be wrong, a line inside the outline has all those values within `span` of
///   zero. That is less than `tolerance`, so it is not called a miss.
template <typename OccluderAt, typename Report>
HWY_INLINE void test_occluders(Floats end_x, Floats end_y, Floats end_z, Floats run_x, Floats run_y, Floats run_z,
                               const OccluderAt& occluder, const Report& report) {
  const FloatTag d;
  Floats x, y, z, unused, own_epsilon, uv_gradient, is_triangle;
  load_columns([&](std::size_t lane) { return &occluder(lane).corner.x; }, x, y, z, own_epsilon);
  end_x = hn::Sub(end_x, x);
  end_y = hn::Sub(end_y, y);
  end_z = hn::Sub(end_z, z);
  const Floats length = size_of(run_x, run_y, run_z);
  const Floats epsilon =
      hn::MulAdd(hn::Add(size_of(end_x, end_y, end_z), length), hn::Set(d, Occluder::kRounding), own_epsilon);

  load_columns([&](std::size_t lane) { return &occluder(lane).normal.x; }, x, y, z, uv_gradient);
  const Floats height = hn::MulAdd(x, end_x, hn::MulAdd(y, end_y, hn::Mul(z, end_z)));
  const Floats climb = hn::MulAdd(x, run_x, hn::MulAdd(y, run_y, hn::Mul(z, run_z)));
  const Floats other_height = hn::Add(height, climb);
  const Floats span = hn::Abs(climb);
  const Floats approach = hn::Xor(hn::Neg(height), hn::Xor(climb, span));  // t * span.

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
  const Floats tolerance = hn::Mul(hn::Mul(uv_gradient, length), hn::Add(epsilon, epsilon));

  const Floats straddle = hn::Min(hn::Max(height, other_height), hn::Neg(hn::Min(height, other_height)));
  const Floats clearance = hn::MulAdd(span, hn::Set(d, kFreeEndShare), hn::Add(epsilon, hn::Set(d, kCoplanarM)));
  report(hn::And(hn::Gt(straddle, clearance), hn::Gt(depth, tolerance)),
         hn::Or(hn::Lt(straddle, hn::Neg(epsilon)), hn::Lt(depth, hn::Neg(tolerance))), hn::Div(uv_gradient, depth));
}

/// The lanes in which a box that is square in plan, swept along the ray, surely misses the occluder.
///
/// It looks for a separating axis among the normal, and each edge crossed with the ray. `height`, `u` and `v` are those
/// of test_occluders(), with its margins. Each is linear in the ray's end, so moving the whole ray within the box
/// changes it by at most the box's support along its gradient.
template <typename OccluderAt>
HWY_INLINE FloatMask sweeps_miss(Floats end_x, Floats end_y, Floats end_z, Floats run_x, Floats run_y, Floats run_z,
                                 Floats half_width, Floats half_height, const OccluderAt& occluder) {
  const FloatTag d;
  const auto dot = [](Floats ax, Floats ay, Floats az, Floats bx, Floats by, Floats bz)
                       HWY_ATTR { return hn::MulAdd(ax, bx, hn::MulAdd(ay, by, hn::Mul(az, bz))); };
  const auto support = [&](Floats x, Floats y, Floats z) HWY_ATTR {
    return hn::MulAdd(hn::Add(hn::Abs(x), hn::Abs(z)), half_width, hn::Mul(hn::Abs(y), half_height));
  };
  Floats x, y, z, own_epsilon;
  load_columns([&](std::size_t lane) { return &occluder(lane).corner.x; }, x, y, z, own_epsilon);
  end_x = hn::Sub(end_x, x);
  end_y = hn::Sub(end_y, y);
  end_z = hn::Sub(end_z, z);
  // Of the longest segment in the swept volume.
  const Floats length =
      hn::MulAdd(size_of(half_width, half_height, half_width), hn::Set(d, 2), size_of(run_x, run_y, run_z));
  const Floats epsilon =
      hn::MulAdd(hn::Add(size_of(end_x, end_y, end_z), length), hn::Set(d, 2 * Occluder::kRounding), own_epsilon);

  Floats normal_x, normal_y, normal_z, uv_gradient;
  load_columns([&](std::size_t lane) { return &occluder(lane).normal.x; }, normal_x, normal_y, normal_z, uv_gradient);
  const Floats height = dot(normal_x, normal_y, normal_z, end_x, end_y, end_z);
  const Floats climb = dot(normal_x, normal_y, normal_z, run_x, run_y, run_z);
  const Floats other_height = hn::Add(height, climb);
  const Floats span = hn::Abs(climb);
  const Floats gap = hn::Max(hn::Min(height, other_height), hn::Neg(hn::Max(height, other_height)));
  FloatMask misses = hn::Gt(gap, hn::Add(epsilon, support(normal_x, normal_y, normal_z)));

  // Along each of these axes the occluder runs from 0 to `span`.
  const Floats tolerance = hn::Mul(hn::Mul(uv_gradient, length), hn::Add(epsilon, epsilon));
  const auto separates = [&](Floats to_x, Floats to_y, Floats to_z) HWY_ATTR {
    const Floats slide = hn::Xor(dot(to_x, to_y, to_z, run_x, run_y, run_z), hn::Xor(climb, span));
    const Floats axis_x = hn::NegMulAdd(slide, normal_x, hn::Mul(to_x, span));
    const Floats axis_y = hn::NegMulAdd(slide, normal_y, hn::Mul(to_y, span));
    const Floats axis_z = hn::NegMulAdd(slide, normal_z, hn::Mul(to_z, span));
    const Floats at = dot(axis_x, axis_y, axis_z, end_x, end_y, end_z);
    return hn::Gt(hn::Max(hn::Neg(at), hn::Sub(at, span)), hn::Add(tolerance, support(axis_x, axis_y, axis_z)));
  };
  Floats v_x, v_y, v_z, is_triangle, unused;
  load_columns([&](std::size_t lane) { return &occluder(lane).to_u.x; }, x, y, z, is_triangle);
  load_columns([&](std::size_t lane) { return &occluder(lane).to_v.x; }, v_x, v_y, v_z, unused);
  misses = hn::Or(misses, hn::Or(separates(x, y, z), separates(v_x, v_y, v_z)));
  const FloatMask beyond_third_edge = separates(hn::Add(x, v_x), hn::Add(y, v_y), hn::Add(z, v_z));
  return hn::Or(misses, hn::And(beyond_third_edge, hn::Gt(is_triangle, hn::Zero(d))));
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
