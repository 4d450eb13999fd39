// Whether patches hold goals, a vector of visits at a time. Highway compiles this file once for each instruction set.
// There is no fused multiply-add, so every target gives the same bits.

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

static_assert(offsetof(wave::Lamp, reach_m) == 8 && offsetof(wave::Lamp, walk_m) == 12);
static_assert(offsetof(wave::Patch, polygon) == 4 && offsetof(wave::Patch, arc) == 8);

/// Whether an arc holds the offset, or a point within `slack_m` of it.
HWY_INLINE Truths arc_holds(Words middle, Floats half_width, Floats x, Floats z, Floats slack_m) {
  const FloatTag d;
  const hn::RebindToSigned<FloatTag> di;
  const Floats size = hn::Add(hn::Add(hn::Abs(x), hn::Abs(z)), hn::Set(d, 1e-20F));
  const Floats steps_per_m = hn::Div(hn::Set(d, wave::Arc::kQuarter), size);
  const Words across = hn::BitCast(WordTag(), hn::ConvertTo(di, hn::Mul(x, steps_per_m)));
  const Words bearing = hn::IfThenElse(hn::RebindMask(WordTag(), hn::Lt(z, hn::Zero(d))),
                                       hn::Sub(hn::Set(WordTag(), 0x8000'0000U), across), across);
  const Floats off_middle = hn::Abs(hn::ConvertTo(d, hn::BitCast(di, hn::Sub(bearing, middle))));
  return hn::Le(off_middle, hn::Add(half_width, hn::Mul(hn::Mul(slack_m, hn::Set(d, 1.5F)), steps_per_m)));
}

/// A goal may be off its polygon, and a lamp off its root, by two float steps in all, and 0.1 mm for whatever moved it
/// there. That slack lets in points just outside the beam. Such a point is either past the entry, and the convex
/// polygon joins it to the beam; or beside an entry that is seen edge on, and the floor on both sides of that does. So
/// the walk to it exceeds the straight line by about the slack at most. A point before the entry could be behind a thin
/// wall in line with it, and `nearest_m` keeps that out.
std::size_t list_lit_visits(std::span<const wave::Visit> visits, const wave::Lamp* lamps, const wave::Goal* goals,
                            std::uint32_t* numbers, float* walks_m) {
  const FloatTag d;
  const WordTag du;
  std::size_t found = 0;
  for (std::size_t first = 0; first < visits.size(); first += hn::Lanes(d)) {
    const wave::Visit* visit = &visits[first];
    Floats goal_x, goal_z, goal_polygon, unused, lamp_x, lamp_z, reach, walk, nearest, polygon, middle, half;
    load_columns([&](std::size_t lane) { return &goals[visit[lane].goal].at.x; }, goal_x, goal_z, goal_polygon, unused);
    load_columns([&](std::size_t lane) { return &lamps[visit[lane].lamp].at.x; }, lamp_x, lamp_z, reach, walk);
    load_columns([&](std::size_t lane) { return &visit[lane].patch->nearest_m; }, nearest, polygon, middle, half);

    const Floats x = hn::Sub(goal_x, lamp_x);
    const Floats z = hn::Sub(goal_z, lamp_z);
    const Floats distance = hn::Sqrt(hn::Add(hn::Mul(x, x), hn::Mul(z, z)));
    const Floats largest = hn::Add(hn::Max(hn::Abs(goal_x), hn::Abs(goal_z)), distance);
    const Floats slack = hn::Add(hn::Set(d, 1e-4F), hn::Mul(hn::Set(d, 0x1p-22F), largest));
    const Truths in_range = hn::And(hn::Ge(hn::Add(distance, slack), nearest), hn::Le(distance, hn::Add(reach, slack)));
    const Truths in_beam = hn::And(arc_holds(hn::BitCast(du, middle), half, x, z, slack), in_range);
    const auto lit = hn::And(hn::Eq(hn::BitCast(du, goal_polygon), hn::BitCast(du, polygon)),
                             hn::And(hn::RebindMask(du, in_beam), hn::FirstN(du, visits.size() - first)));
    pack(d, hn::Add(walk, distance), hn::RebindMask(d, lit), walks_m + found);
    found += pack(du, counting_from(first), lit, numbers + found);
  }
  return found;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(list_lit_visits);

std::size_t wave::find_lit_visits(std::span<const Visit> visits, std::span<const Lamp> lamps,
                                  std::span<const Goal> goals, std::uint32_t* numbers, float* walks_m) {
  return HWY_DYNAMIC_DISPATCH(list_lit_visits)(visits, lamps.data(), goals.data(), numbers, walks_m);
}

}  // namespace sensebench
#endif
