// PairColumns::add(), one listener per SIMD lane. It uses no FMA, so every Highway target gives the same bits.

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/hearing/wave/pair_columns.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/hearing/wave/pair_columns_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

static_assert(sizeof(wave::Goal) == 16 && offsetof(wave::Goal, polygon) == 8);
static_assert(sizeof(Anchor) == 16 && offsetof(Anchor, point) == 4);

/// The inverse of travel_by_walk(): the longest walk from anchor to anchor within `travel_m`. Negative if there is
/// none.
HWY_INLINE Floats longest_walk(Floats travel_m, Floats rise_m, Floats steps_m) {
  const Floats squared =
      hn::Min(hn::Mul(hn::Sub(travel_m, rise_m), hn::Add(travel_m, rise_m)), hn::Set(FloatTag(), 1e30F));
  return hn::Sub(hn::CopySign(hn::Sqrt(hn::Abs(squared)), squared), steps_m);
}

std::size_t add_pairs(wave::PairColumns& out, const Agent* observers, const Agent& source,
                      std::span<const std::uint32_t> listeners) {
  const FloatTag d;
  const WordTag du;
  const auto squared = [](Floats value) HWY_ATTR { return hn::Mul(value, value); };
  const float source_step_m = plan_distance(source.feet, source.anchor.point);
  std::size_t in_range = 0;
  for (std::size_t first = 0; first < listeners.size(); first += hn::Lanes(d)) {
    std::array<const Agent*, kSimdOverrun> agents;
    for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
      agents[lane] = &observers[listeners[std::min(first + lane, listeners.size() - 1)]];
    }
    Floats id, x, y, z, polygon, anchor_x, anchor_z, range, alert, direct, round_corners, unused;
    load_columns([&](std::size_t lane) { return as_floats(agents[lane]->id); }, id, unused, unused, unused);
    load_columns([&](std::size_t lane) { return &agents[lane]->feet.x; }, x, y, z, unused);
    load_columns([&](std::size_t lane) { return as_floats(agents[lane]->anchor); }, polygon, anchor_x, unused,
                 anchor_z);
    load_columns([&](std::size_t lane) { return &out.limits[agents[lane]->kind].range_m; }, range, alert, direct,
                 round_corners);

    const Floats rise = hn::Abs(hn::Sub(y, hn::Set(d, source.feet.y)));
    const Floats straight = hn::Sqrt(hn::Add(hn::Add(squared(hn::Sub(x, hn::Set(d, source.feet.x))), squared(rise)),
                                             squared(hn::Sub(z, hn::Set(d, source.feet.z)))));
    const Floats step = hn::Sqrt(hn::Add(squared(hn::Sub(x, anchor_x)), squared(hn::Sub(z, anchor_z))));
    const Floats steps = hn::Add(hn::Set(d, source_step_m), step);
    const FloatMask itself = hn::RebindMask(d, hn::Eq(hn::BitCast(du, id), hn::Set(du, source.id)));
    const FloatMask hears =
        hn::And(hn::AndNot(itself, hn::Le(straight, range)), hn::FirstN(d, listeners.size() - first));
    const FloatMask near = hn::Le(straight, alert);
    in_range += hn::CountTrue(d, hears);

    const Floats heard_walk = longest_walk(range, rise, steps);
    const Floats alert_walk = longest_walk(alert, rise, steps);
    const Floats grade = hn::IfThenElseZero(hears, hn::Add(direct, hn::IfThenElseZero(near, direct)));
    const FloatMask walks = hn::And(hears, hn::Gt(round_corners, hn::Zero(d)));
    const std::size_t at = out.size + first;
    hn::StoreU(hn::BitCast(du, id), du, &out.ids[at]);
    hn::StoreU(heard_walk, d, &out.heard_walk_m[at]);
    hn::StoreU(alert_walk, d, &out.alert_walk_m[at]);
    hn::StoreU(hn::BitCast(du, hn::ConvertTo(hn::RebindToSigned<FloatTag>(), grade)), du, &out.grades_by_ray[at]);
    hn::StoreInterleaved4(anchor_x, anchor_z, hn::IfThenElse(walks, polygon, hn::BitCast(d, hn::Set(du, kNoPolygon))),
                          hn::IfThenElse(near, alert_walk, heard_walk), d, &out.goals[at].at.x);
  }
  out.size += listeners.size();
  return in_range;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(add_pairs);

std::size_t wave::PairColumns::add(const Rule& rule, const Frame& frame, const Sound& sound,
                                   std::span<const std::uint32_t> listeners) {
  const Agent& source = frame.source_of(sound);
  limits.clear();
  for (const Kind& kind : rule.kinds) limits.push_back(limits_of(kind.hearing, rule.kinds[source.kind].layer, sound));
  make_room(size + listeners.size());
  return HWY_DYNAMIC_DISPATCH(add_pairs)(*this, frame.observers.data(), source, listeners);
}

}  // namespace sensebench
#endif
