// The goal-in-window test, one visit per SIMD lane. It uses no FMA, so every Highway target gives the same bits.

#include "core/hearing/wave/goals.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/hearing/wave/goals_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

static_assert(offsetof(wave::Origin, reach_m) == 8 && offsetof(wave::Origin, walk_m) == 12);
static_assert(offsetof(wave::Window, polygon) == 4 && offsetof(wave::Window, arc) == 8);

/// Whether the offset (x, z), or a point within `slack_m` of it, is inside the arc. Mirrors pseudo_angle().
HWY_INLINE FloatMask arc_holds(Words middle, Floats half_width, Floats x, Floats z, Floats slack_m) {
  const FloatTag d;
  const hn::RebindToSigned<FloatTag> di;
  const Floats size = hn::Add(hn::Add(hn::Abs(x), hn::Abs(z)), hn::Set(d, 1e-20F));
  const Floats steps_per_m = hn::Div(hn::Set(d, wave::Arc::kQuarter), size);
  const Words across = hn::BitCast(WordTag(), hn::ConvertTo(di, hn::Mul(x, steps_per_m)));
  const Words angle = hn::IfThenElse(hn::RebindMask(WordTag(), hn::Lt(z, hn::Zero(d))),
                                     hn::Sub(hn::Set(WordTag(), 0x8000'0000U), across), across);
  const Floats off_middle = hn::Abs(hn::ConvertTo(d, hn::BitCast(di, hn::Sub(angle, middle))));
  return hn::Le(off_middle, hn::Add(half_width, hn::Mul(hn::Mul(slack_m, hn::Set(d, 1.5F)), steps_per_m)));
}

/// A goal is visible if it is in the window's polygon, inside its arc, past its portal and within the origin's reach.
///
/// Why the slack is safe. Rounding can put a goal off its polygon and an origin off its root, by 2 ULPs in all, and
/// placing an anchor adds 0.1 mm. The slack covers both, and so admits points just outside the beam:
/// - Past the portal, the convex polygon joins such a point to the beam.
/// - Beside a portal that is seen edge-on, the floor on both sides of the portal does.
/// - Before the portal, the point could be behind a thin wall in line with it, so `nearest_m` rejects it.
/// So a true walk exceeds the straight line by at most about the slack.
std::size_t list_visible(std::span<const wave::Visit> visits, const wave::Origin* origins, const wave::Goal* goals,
                         std::uint32_t* indices, float* walks_m) {
  const FloatTag d;
  const WordTag du;
  std::size_t found = 0;
  for (std::size_t first = 0; first < visits.size(); first += hn::Lanes(d)) {
    const wave::Visit* visit = &visits[first];
    Floats goal_x, goal_z, goal_polygon, unused, origin_x, origin_z, reach, walk, nearest, polygon, middle, half;
    load_columns([&](std::size_t lane) { return &goals[visit[lane].goal].at.x; }, goal_x, goal_z, goal_polygon, unused);
    load_columns([&](std::size_t lane) { return &origins[visit[lane].origin].at.x; }, origin_x, origin_z, reach, walk);
    load_columns([&](std::size_t lane) { return &visit[lane].window->nearest_m; }, nearest, polygon, middle, half);

    const Floats x = hn::Sub(goal_x, origin_x);
    const Floats z = hn::Sub(goal_z, origin_z);
    const Floats distance = hn::Sqrt(hn::Add(hn::Mul(x, x), hn::Mul(z, z)));
    const Floats largest = hn::Add(hn::Max(hn::Abs(goal_x), hn::Abs(goal_z)), distance);
    const Floats slack = hn::Add(hn::Set(d, 1e-4F), hn::Mul(hn::Set(d, 0x1p-22F), largest));
    const FloatMask in_range =
        hn::And(hn::Ge(hn::Add(distance, slack), nearest), hn::Le(distance, hn::Add(reach, slack)));
    const FloatMask in_beam = hn::And(arc_holds(hn::BitCast(du, middle), half, x, z, slack), in_range);
    const auto visible = hn::And(hn::Eq(hn::BitCast(du, goal_polygon), hn::BitCast(du, polygon)),
                                 hn::And(hn::RebindMask(du, in_beam), hn::FirstN(du, visits.size() - first)));
    pack(d, hn::Add(walk, distance), hn::RebindMask(d, visible), walks_m + found);
    found += pack(du, counting_from(first), visible, indices + found);
  }
  return found;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(list_visible);

std::size_t wave::find_visible(std::span<const Visit> visits, std::span<const Origin> origins,
                               std::span<const Goal> goals, std::uint32_t* indices, float* walks_m) {
  return HWY_DYNAMIC_DISPATCH(list_visible)(visits, origins.data(), goals.data(), indices, walks_m);
}

}  // namespace sensebench
#endif
