// View::grade() for a vector of observers at a time. Highway compiles this file once for each instruction set.
// The operations and their order are those of View, with no fused multiply-add, so every target gives the same bits.

#include <array>
#include <cassert>

#include "core/sight/eye_grid.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sight/eye_grid_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sensebench::HWY_NAMESPACE {

/// What the test of a zone needs for one target, each a single load.
struct ScaledZone {
  float range_squared;
  float along_weight;
  float across_weight;
  std::uint32_t grade;
};

HWY_INLINE ScaledZone scaled(const ViewZone& zone, float range_scale) {
  const float range = zone.range_m * range_scale;
  return {range * range, zone.along_weight, zone.across_weight, static_cast<std::uint32_t>(zone.grade)};
}

/// With `kFewCones` the zones are read from `ready`.
template <bool kFewCones>
std::size_t grade_run(const EyeGrid::Columns& eyes, std::uint32_t first, std::uint32_t last,
                      std::span<const ViewZone> zones, const ScaledZone* ready, Vec3 point, float range_scale,
                      std::uint32_t* HWY_RESTRICT out) {
  const FloatTag d;
  const WordTag du;
  const auto lanes = static_cast<std::uint32_t>(hn::Lanes(d));
  std::size_t found = 0;
  for (std::uint32_t slot = first; slot < last; slot += lanes) {
    const auto x = hn::Sub(hn::Set(d, point.x), hn::LoadU(d, &eyes.eye_x[slot]));
    const auto y = hn::Sub(hn::Set(d, point.y), hn::LoadU(d, &eyes.eye_y[slot]));
    const auto z = hn::Sub(hn::Set(d, point.z), hn::LoadU(d, &eyes.eye_z[slot]));
    const auto gaze_x = hn::LoadU(d, &eyes.gaze_x[slot]);
    const auto gaze_y = hn::LoadU(d, &eyes.gaze_y[slot]);
    const auto gaze_z = hn::LoadU(d, &eyes.gaze_z[slot]);

    const auto cross_x = hn::Sub(hn::Mul(y, gaze_z), hn::Mul(z, gaze_y));
    const auto cross_y = hn::Sub(hn::Mul(z, gaze_x), hn::Mul(x, gaze_z));
    const auto cross_z = hn::Sub(hn::Mul(x, gaze_y), hn::Mul(y, gaze_x));
    const auto distance_squared = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
    const auto along = hn::Add(hn::Add(hn::Mul(x, gaze_x), hn::Mul(y, gaze_y)), hn::Mul(z, gaze_z));
    const auto along_squared = hn::Mul(along, hn::Abs(along));
    const auto across_squared =
        hn::Add(hn::Add(hn::Mul(cross_x, cross_x), hn::Mul(cross_y, cross_y)), hn::Mul(cross_z, cross_z));

    // From the last zone to the first, so that the first to hold the point has the last word.
    auto grades = hn::Zero(du);
    for (std::size_t index = zones.size(); index-- > 0;) {
      const ViewZone& zone = zones[index];
      const ScaledZone& test = kFewCones ? ready[index] : scaled(zone, range_scale);
      const auto limit = hn::Set(d, test.range_squared);
      const auto along_weight = hn::Set(d, test.along_weight);
      const auto across_weight = hn::Set(d, test.across_weight);
      auto inside = hn::And(hn::Le(distance_squared, limit),
                            hn::Ge(hn::Mul(along_weight, along_squared), hn::Mul(across_weight, across_squared)));
      if (!kFewCones && zone.shape == Shape::kWedge) {
        const auto plan_along = hn::Add(hn::Mul(x, gaze_x), hn::Mul(z, gaze_z));
        const auto rise = hn::Sub(hn::Set(d, point.y), hn::LoadU(d, &eyes.feet_y[slot]));
        inside = hn::And(hn::And(hn::Le(hn::Add(hn::Mul(x, x), hn::Mul(z, z)), limit),
                                 hn::Ge(hn::Mul(along_weight, hn::Mul(plan_along, hn::Abs(plan_along))),
                                        hn::Mul(across_weight, hn::Mul(cross_y, cross_y)))),
                         hn::And(hn::Ge(rise, hn::Zero(d)), hn::Le(rise, hn::Set(d, zone.height_m))));
      }
      grades = hn::IfThenElse(hn::RebindMask(du, inside), hn::Set(du, test.grade), grades);
    }

    const auto keep = hn::AndNot(hn::Eq(grades, hn::Zero(du)), hn::FirstN(du, last - slot));
    const auto sightings = hn::Or(hn::ShiftLeft<Sighting::kGradeBits>(counting_from(slot)), grades);
    found += pack(du, sightings, keep, out + found);
  }
  return found;
}

std::size_t find_sightings(const Grid& grid, const EyeGrid::Columns& eyes, const View& view, Vec3 point, float radius_m,
                           float range_scale, std::uint32_t* out, Work& work) {
  std::size_t found = 0;
  const std::span<const ViewZone> zones = view.zones();
  std::array<ScaledZone, 8> ready;
  const bool few_cones = !view.has_wedge() && zones.size() <= ready.size();
  for (std::size_t i = 0; few_cones && i < zones.size(); ++i) ready[i] = scaled(zones[i], range_scale);
  const auto run = few_cones ? grade_run<true> : grade_run<false>;
  grid.for_each_run(point, radius_m, [&](std::uint32_t first, std::uint32_t last) {
    found += run(eyes, first, last, zones, ready.data(), point, range_scale, out + found);
    work.pairs_tested += last - first;
  });
  return found;
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(find_sightings);

std::span<Sighting> EyeGrid::sightings(const View& view, Vec3 point, float range_scale, std::span<Sighting> room,
                                       Work& work) const {
  assert(room.size() >= size() + kOverrun);
  // The second term covers the rounding of the centres far from the origin.
  const float radius_m = radius_m_ + 3e-7F * (std::abs(point.x) + std::abs(point.z));
  return room.first(HWY_DYNAMIC_DISPATCH(find_sightings)(grid_, columns_, view, point, radius_m, range_scale,
                                                         &room.front().bits, work));
}

}  // namespace sensebench
#endif
