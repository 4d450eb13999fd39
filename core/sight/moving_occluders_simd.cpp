// MovingOccluders::keep_unhidden(), one ray per SIMD lane. The rays of a bundle share an end, so one search of the grid
// serves them all, and each shape that it finds is then tested against the whole vector.
//
// All is measured from that shared end, in single precision and with no FMA, so every Highway target gives the same
// bits. Within kFloatReachM of it rounding stays under 0.1 mm, which is a tenth of what makes an answer borderline. A
// longer ray, or a larger shape, is left to hide().

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "core/geometry/box_tree.hpp"
#include "core/sight/moving_occluders.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sight/moving_occluders_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats clamped(Floats value, float low, float high) { return hn::Min(hn::Max(value, all(low)), all(high)); }
HWY_INLINE Floats sum_of_products(Floats a, Floats b, Floats c, Floats d) {
  return hn::Add(hn::Mul(a, b), hn::Mul(c, d));
}
HWY_INLINE Floats dot_product(Floats x, Floats y, Floats z, Vec3 v) {
  return hn::Add(sum_of_products(x, all(v.x), z, all(v.z)), hn::Mul(y, all(v.y)));
}
HWY_INLINE Floats squared_length(Floats x, Floats y, Floats z) {
  return hn::Add(sum_of_products(x, x, z, z), hn::Mul(y, y));
}
/// So small a divisor acts as 0 would in the limit, and makes no NaN.
HWY_INLINE Floats inverse_of_size(Floats size) { return hn::Div(all(1), hn::Max(size, all(1e-24F))); }

/// Lists the shapes whose circles touch one of the `open` rays in plan, but for the ray's own observer. The rays run
/// from `point` by `x` and `z`, within `box`.
HWY_INLINE std::span<const std::uint32_t> shapes_near(const MovingOccluders::Circles& circles, Vec3 point,
                                                      const Box3& box, Floats x, Floats z, Words observers,
                                                      FloatMask open, std::uint32_t* slots) {
  constexpr float kEpsilonM = 0.01F;
  const FloatTag d;
  const WordTag du;

  // First a circle per lane, against the box.
  std::size_t count = 0;
  const Box3 padded = grown(box, kEpsilonM, 0);
  const Box3 searched = grown(padded, circles.widest_m, 0);
  const Grid::Rectangle cells = circles.grid.rectangle(searched.min, searched.max);
  for (std::uint32_t row = cells.first_row; row < cells.end_row; ++row) {
    const auto [first, last] = circles.grid.run(cells, row);
    for (std::size_t slot = first; slot < last; slot += hn::Lanes(d)) {
      const Floats centre_x = hn::LoadU(d, &circles.x[slot]);
      const Floats centre_z = hn::LoadU(d, &circles.z[slot]);
      const Floats gap = hn::Max(hn::Abs(hn::Sub(centre_x, clamped(centre_x, padded.min.x, padded.max.x))),
                                 hn::Abs(hn::Sub(centre_z, clamped(centre_z, padded.min.z, padded.max.z))));
      const FloatMask touches = hn::And(hn::Le(gap, hn::LoadU(d, &circles.radius_m[slot])), hn::FirstN(d, last - slot));
      count += pack(du, counting_from(slot), hn::RebindMask(du, touches), slots + count);
    }
  }

  // Then a ray per lane, against each circle. Every side of a comparison is a distance times the ray's length.
  std::size_t near = 0;
  const Floats run_m = hn::Sqrt(sum_of_products(x, x, z, z));
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t slot = slots[i];
    const Floats centre_x = all(circles.x[slot] - point.x);
    const Floats centre_z = all(circles.z[slot] - point.z);
    const Floats aside = hn::Abs(hn::Sub(hn::Mul(centre_x, z), hn::Mul(centre_z, x)));
    const Floats behind = hn::Neg(sum_of_products(centre_x, x, centre_z, z));
    const FloatMask touches = hn::Le(hn::Max(aside, behind), hn::Mul(all(circles.radius_m[slot] + kEpsilonM), run_m));
    const FloatMask is_own = hn::RebindMask(d, hn::Eq(observers, hn::Set(du, circles.id[slot])));
    slots[near] = circles.grid.points()[slot];
    near += hn::AllFalse(d, hn::AndNot(is_own, hn::And(touches, open))) ? 0U : 1U;
  }
  return {slots, near};
}

// The lanes' forms of the functions in blocker.cpp. Each narrows or widens [enter, leave], the part of the line
// `start + t * run` that is inside a shape.

HWY_INLINE void clip_to_slab(float start, Floats run, float half, Floats& enter, Floats& leave) {
  const Floats inverse = hn::CopySign(inverse_of_size(hn::Abs(run)), run);
  const Floats low = hn::Mul(all(-half - start), inverse);
  const Floats high = hn::Mul(all(half - start), inverse);
  enter = hn::Max(enter, hn::Min(low, high));
  leave = hn::Min(leave, hn::Max(low, high));
}

HWY_INLINE void clip_to_ball(Vec3 start, Floats x, Floats y, Floats z, float radius, Floats& enter, Floats& leave) {
  const Floats inverse = inverse_of_size(squared_length(x, y, z));
  const Floats nearest = hn::Mul(dot_product(x, y, z, -start), inverse);
  const Floats room = hn::Sub(all(radius * radius), squared_length(hn::Add(all(start.x), hn::Mul(x, nearest)),
                                                                   hn::Add(all(start.y), hn::Mul(y, nearest)),
                                                                   hn::Add(all(start.z), hn::Mul(z, nearest))));
  const Floats half = hn::Sqrt(hn::Mul(hn::Abs(room), inverse));
  enter = hn::Max(enter, hn::Sub(nearest, half));
  leave = hn::IfThenElse(hn::Lt(room, all(0)), all(-1), hn::Min(leave, hn::Add(nearest, half)));
}

/// The share of each ray that is inside a blocker; below 0 if they do not touch.
HWY_INLINE Floats share_inside(const Blocker& blocker, const MovingOccluders::Axes& axes, Vec3 point, Floats x,
                               Floats y, Floats z) {
  Floats enter = all(0);
  Floats leave = all(1);
  const Vec3 offset = point - blocker.centre;
  if (blocker.shape == Blocker::Shape::kSphere) {
    clip_to_ball(offset, x, y, z, blocker.radius_m(), enter, leave);
    return hn::Sub(leave, enter);
  }

  const Vec3 start{dot(offset, axes[0]), dot(offset, axes[1]), dot(offset, axes[2])};
  const Floats run_x = dot_product(x, y, z, axes[0]);
  const Floats run_y = dot_product(x, y, z, axes[1]);
  const Floats run_z = dot_product(x, y, z, axes[2]);
  const Vec3 core = blocker.core();
  clip_to_slab(start.y, run_y, core.y, enter, leave);
  if (blocker.shape == Blocker::Shape::kBox) {
    clip_to_slab(start.x, run_x, core.x, enter, leave);
    clip_to_slab(start.z, run_z, core.z, enter, leave);
    return hn::Sub(leave, enter);
  }

  clip_to_ball(in_plan(start), run_x, all(0), run_z, blocker.radius_m(), enter, leave);
  for (const Vec3 cap : {start - core, start + core}) {
    Floats cap_enter = all(0);
    Floats cap_leave = all(1);
    clip_to_ball(cap, run_x, run_y, run_z, blocker.radius_m(), cap_enter, cap_leave);
    const FloatMask has_none = hn::Gt(enter, leave);
    const FloatMask adds = hn::Le(cap_enter, cap_leave);
    enter = hn::IfThenElse(adds, hn::IfThenElse(has_none, cap_enter, hn::Min(enter, cap_enter)), enter);
    leave = hn::IfThenElse(adds, hn::IfThenElse(has_none, cap_leave, hn::Max(leave, cap_leave)), leave);
  }
  return hn::Sub(leave, enter);
}

/// Whether each ray touches a body. That is solid and upright, so the distance to its axis is enough: the closest
/// points of two segments, as in Ericson's Real-Time Collision Detection, 5.1.9.
HWY_INLINE FloatMask touches_body(const Blocker& body, Vec3 point, Floats x, Floats y, Floats z, Floats inverse_in_plan,
                                  Floats inverse_in_space) {
  const Vec3 centre = body.centre - point;
  const float half_axis = body.core().y;
  const auto axis_height_at = [&](Floats t) HWY_ATTR {
    return clamped(hn::Mul(t, y), centre.y - half_axis, centre.y + half_axis);
  };
  const Floats along_in_plan = sum_of_products(x, all(centre.x), z, all(centre.z));
  const Floats first_guess = clamped(hn::Mul(along_in_plan, inverse_in_plan), 0, 1);
  const Floats t =
      clamped(hn::Mul(hn::Add(along_in_plan, hn::Mul(axis_height_at(first_guess), y)), inverse_in_space), 0, 1);
  const Floats gap_squared =
      squared_length(hn::Sub(hn::Mul(t, x), all(centre.x)), hn::Sub(hn::Mul(t, y), axis_height_at(t)),
                     hn::Sub(hn::Mul(t, z), all(centre.z)));
  return hn::Le(gap_squared, all(body.radius_m() * body.radius_m()));
}

std::size_t keep_unhidden_rays(const MovingOccluders& occluders, RayBundle& rays, Vec3 point, AgentId target) {
  constexpr float kFloatReachM = 150;
  const FloatTag d;
  const WordTag du;
  const MovingOccluders::Shapes& shapes = occluders.shapes();
  const bool has_large_shape = !shapes.blockers.empty() && shapes.blocker_circles.widest_m > kFloatReachM;

  std::size_t kept = 0;
  for (std::size_t first = 0; first < rays.size; first += hn::Lanes(d)) {
    FloatMask open = hn::FirstN(d, rays.size - first);
    const Floats eye_x = hn::IfThenElse(open, hn::LoadU(d, &rays.x[first]), all(point.x));
    const Floats eye_z = hn::IfThenElse(open, hn::LoadU(d, &rays.z[first]), all(point.z));
    const Floats x = hn::Sub(eye_x, all(point.x));
    const Floats y = hn::IfThenElseZero(open, hn::Sub(hn::LoadU(d, &rays.y[first]), all(point.y)));
    const Floats z = hn::Sub(eye_z, all(point.z));
    const Words observers = hn::LoadU(du, &rays.observers[first]);
    const Floats run_squared = squared_length(x, y, z);
    Box3 box{{hn::GetLane(hn::MinOfLanes(d, eye_x)), 0, hn::GetLane(hn::MinOfLanes(d, eye_z))},
             {hn::GetLane(hn::MaxOfLanes(d, eye_x)), 0, hn::GetLane(hn::MaxOfLanes(d, eye_z))}};
    box.add(point);

    const FloatMask is_far = has_large_shape ? open : hn::Gt(run_squared, all(kFloatReachM * kFloatReachM));
    open = hn::AndNot(is_far, open);
    if (!shapes.blockers.empty()) {
      const Floats run_m = hn::Sqrt(run_squared);
      Floats opacity = all(0);
      for (const std::uint32_t index :
           shapes_near(shapes.blocker_circles, point, box, x, z, hn::Set(du, target), open, rays.shapes.data())) {
        const Blocker& blocker = shapes.blockers[index];
        const Floats inside = share_inside(blocker, shapes.blocker_axes[index], point, x, y, z);
        const Floats more =
            blocker.see_through_m > 0 ? hn::Mul(inside, hn::Mul(run_m, all(1 / blocker.see_through_m))) : all(2);
        opacity = hn::Add(opacity, hn::IfThenElseZero(hn::Ge(inside, all(0)), more));
      }
      open = hn::And(open, hn::Le(opacity, all(1)));
    }
    if (!shapes.bodies.empty()) {
      const Floats inverse_in_plan = inverse_of_size(sum_of_products(x, x, z, z));
      const Floats inverse_in_space = inverse_of_size(run_squared);
      for (const std::uint32_t index :
           shapes_near(shapes.body_circles, point, box, x, z, observers, open, rays.shapes.data())) {
        const Agent& agent = *shapes.bodies[index];
        if (agent.id == target) continue;
        const FloatMask is_own = hn::RebindMask(d, hn::Eq(observers, hn::Set(du, agent.id)));
        const FloatMask touches = touches_body(body_of(agent), point, x, y, z, inverse_in_plan, inverse_in_space);
        open = hn::AndNot(hn::AndNot(is_own, touches), open);
      }
    }

    LaneSet unhidden = set_of(d, open);
    for (LaneSet lanes = set_of(d, is_far); lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
      const std::size_t ray = first + lane;
      if (!occluders.hide({{rays.x[ray], rays.y[ray], rays.z[ray]}, point}, rays.observers[ray], target))
        unhidden |= 1U << lane;
    }
    kept += pack_set(du, hn::LoadU(du, &rays.tags[first]), unhidden, &rays.tags[kept]);
  }
  return kept;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(keep_unhidden_rays);

std::span<const std::uint32_t> MovingOccluders::keep_unhidden(RayBundle& rays, Vec3 point, AgentId target) const {
  const std::size_t kept =
      size() == 0 ? rays.size : HWY_DYNAMIC_DISPATCH(keep_unhidden_rays)(*this, rays, point, target);
  rays.size = 0;
  return std::span(rays.tags).first(kept);
}

}  // namespace sensebench
#endif
