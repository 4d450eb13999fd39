// MovingOccluders::hide(), one bounding circle per SIMD lane. The circles only cull, so no answer depends on the lanes.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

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

/// Whether `stops(index)` holds for a shape whose circle is near the segment's line in plan. It skips two ids.
template <typename Stops>
HWY_INLINE bool any_near(const MovingOccluders::Circles& circles, const Segment& segment, AgentId observer,
                         AgentId target, const Stops& stops) {
  const FloatTag d;
  const WordTag du;
  const Vec3 run = segment.to - segment.from;
  const float run_m = length(in_plan(run));
  // Far more than the rounding of the tests below.
  const float epsilon_m = 0.001F + 1e-5F * (run_m + circles.widest_m);
  const Vec3 margin = Vec3{1, 0, 1} * (circles.widest_m + epsilon_m);
  Box3 box;
  box.add(segment.from);
  box.add(segment.to);

  const Grid::Rectangle cells = circles.grid.rectangle(box.min - margin, box.max + margin);
  for (std::uint32_t row = cells.first_row; row < cells.end_row; ++row) {
    const auto [first, last] = circles.grid.run(cells, row);
    for (std::size_t slot = first; slot < last; slot += hn::Lanes(d)) {
      const Floats x = hn::Sub(hn::LoadU(d, &circles.x[slot]), hn::Set(d, segment.from.x));
      const Floats z = hn::Sub(hn::LoadU(d, &circles.z[slot]), hn::Set(d, segment.from.z));
      // Both sides are a distance times the length of the run.
      const Floats aside = hn::Abs(hn::Sub(hn::Mul(x, hn::Set(d, run.z)), hn::Mul(z, hn::Set(d, run.x))));
      const Floats room =
          hn::Mul(hn::Add(hn::LoadU(d, &circles.radius_m[slot]), hn::Set(d, epsilon_m)), hn::Set(d, run_m));
      const Words id = hn::LoadU(du, &circles.id[slot]);
      const auto own = hn::Or(hn::Eq(id, hn::Set(du, observer)), hn::Eq(id, hn::Set(du, target)));
      const auto near = hn::And(hn::RebindMask(du, hn::Le(aside, room)), hn::FirstN(du, last - slot));
      for (LaneSet lanes = set_of(du, hn::AndNot(own, near)); lanes != 0; lanes &= lanes - 1) {
        if (stops(circles.grid.points()[slot + static_cast<std::size_t>(std::countr_zero(lanes))])) return true;
      }
    }
  }
  return false;
}

bool blockers_hide(const MovingOccluders::Circles& circles, const Blocker* blockers, const Segment& segment) {
  constexpr AgentId kNobody = std::numeric_limits<AgentId>::max();
  double opacity = 0;
  return any_near(circles, segment, kNobody, kNobody, [&](std::uint32_t index) {
    const std::optional<double> inside_m = length_inside(blockers[index], segment.from, segment.to);
    if (!inside_m || blockers[index].see_through_m == 0) return inside_m.has_value();
    opacity += *inside_m / widen(blockers[index].see_through_m);
    return opacity > 1;
  });
}

bool bodies_hide(const MovingOccluders::Circles& circles, const Agent* const* bodies, const Segment& segment,
                 AgentId observer, AgentId target) {
  return any_near(circles, segment, observer, target, [&](std::uint32_t index) {
    return length_inside(body_of(*bodies[index]), segment.from, segment.to).has_value();
  });
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(blockers_hide);
HWY_EXPORT(bodies_hide);

bool MovingOccluders::hide(const Segment& segment, AgentId observer, AgentId target) const {
  if (!blockers_.empty() && HWY_DYNAMIC_DISPATCH(blockers_hide)(blocker_circles_, blockers_.data(), segment))
    return true;
  return !bodies_.empty() &&
         HWY_DYNAMIC_DISPATCH(bodies_hide)(body_circles_, bodies_.data(), segment, observer, target);
}

}  // namespace sensebench
#endif
