// EyeGrid's kernels, one observer per SIMD lane. The zone test (see ViewZone) repeats View::grade()'s operations in the
// same order and uses no FMA, so every Highway target gives the same bits as View.

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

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

void transpose_observers(const EyeGrid::Observer* observers, std::span<const std::uint32_t> order,
                         EyeGrid::Columns& columns) {
  const FloatTag d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<std::uint32_t, kSimdOverrun> last_few{};
  for (std::size_t first = 0; first < order.size(); first += lanes) {
    const std::uint32_t* some = &order[first];
    if (first + lanes > order.size()) {
      std::ranges::copy(order.subspan(first), last_few.begin());
      some = last_few.data();
    }
    Floats x, y, z, fourth;
    load_columns([&](std::size_t lane) { return &observers[some[lane]].eye.x; }, x, y, z, fourth);
    hn::StoreU(x, d, &columns.eye_x[first]);
    hn::StoreU(y, d, &columns.eye_y[first]);
    hn::StoreU(z, d, &columns.eye_z[first]);
    hn::StoreU(fourth, d, &columns.feet_y[first]);
    load_columns([&](std::size_t lane) { return &observers[some[lane]].gaze.x; }, x, y, z, fourth);
    hn::StoreU(x, d, &columns.gaze_x[first]);
    hn::StoreU(y, d, &columns.gaze_y[first]);
    hn::StoreU(z, d, &columns.gaze_z[first]);
    hn::StoreU(hn::BitCast(WordTag(), fourth), WordTag(), &columns.id[first]);
  }
}

/// A zone's constants for one target, broadcast to every lane so that they can be memory operands.
struct alignas(64) ScaledZone {
  std::array<float, kSimdOverrun> range_squared, along_weight, across_weight;
  std::array<std::uint32_t, kSimdOverrun> grade;
};

template <typename Tag>
HWY_INLINE void scale_zone(Tag d, const ViewZone& zone, float range_scale, ScaledZone& scaled) {
  const hn::RebindToUnsigned<Tag> du;
  const float range = zone.range_m * range_scale;
  hn::Store(hn::Set(d, range * range), d, scaled.range_squared.data());
  hn::Store(hn::Set(d, zone.along_weight), d, scaled.along_weight.data());
  hn::Store(hn::Set(d, zone.across_weight), d, scaled.across_weight.data());
  hn::Store(hn::Set(du, static_cast<std::uint32_t>(zone.grade)), du, scaled.grade.data());
}

/// Selects as floats, which with AVX2 is one instruction and not two.
template <typename Tag, typename Grades>
HWY_INLINE Grades with_grade(Tag d, Grades grades, hn::Mask<Tag> inside, Grades grade) {
  return hn::BitCast(hn::DFromV<Grades>(), hn::IfThenElse(inside, hn::BitCast(d, grade), hn::BitCast(d, grades)));
}

/// The squares of an offset's length, and of its parts along a gaze (with their sign) and across it.
template <typename V>
HWY_INLINE void resolve(V x, V y, V z, V gaze_x, V gaze_y, V gaze_z, V& distance_squared, V& along_squared,
                        V& across_squared) {
  const V cross_x = hn::Sub(hn::Mul(y, gaze_z), hn::Mul(z, gaze_y));
  const V cross_y = hn::Sub(hn::Mul(z, gaze_x), hn::Mul(x, gaze_z));
  const V cross_z = hn::Sub(hn::Mul(x, gaze_y), hn::Mul(y, gaze_x));
  const V along = hn::Add(hn::Add(hn::Mul(x, gaze_x), hn::Mul(y, gaze_y)), hn::Mul(z, gaze_z));
  distance_squared = hn::Add(hn::Add(hn::Mul(x, x), hn::Mul(y, y)), hn::Mul(z, z));
  along_squared = hn::Mul(along, hn::Abs(along));
  across_squared = hn::Add(hn::Add(hn::Mul(cross_x, cross_x), hn::Mul(cross_y, cross_y)), hn::Mul(cross_z, cross_z));
}

/// The grade of a point at this offset from each eye, in a view of round cones. The loop over them is unrolled.
template <typename Tag, std::size_t kCones, typename V>
HWY_INLINE auto grades_in_cones(Tag d, const std::array<ScaledZone, kCones>& cones, V x, V y, V z, V gaze_x, V gaze_y,
                                V gaze_z) {
  const hn::RebindToUnsigned<Tag> du;
  const hn::RebindToSigned<Tag> di;
  V distance_squared, along_squared, across_squared;
  resolve(x, y, z, gaze_x, gaze_y, gaze_z, distance_squared, along_squared, across_squared);
  // In reverse, so that the first zone that holds the point wins.
  auto grades = hn::Zero(du);
  for (std::size_t index = kCones; index-- > 0;) {
    const ScaledZone& cone = cones[index];
    // Squares sort as their bits do, which leaves the multipliers free. A NaN fails the other test.
    const auto too_far =
        hn::Gt(hn::BitCast(di, distance_squared), hn::BitCast(di, hn::Load(d, cone.range_squared.data())));
    const auto in_angle = hn::Ge(hn::Mul(hn::Load(d, cone.along_weight.data()), along_squared),
                                 hn::Mul(hn::Load(d, cone.across_weight.data()), across_squared));
    grades = with_grade(d, grades, hn::AndNot(hn::RebindMask(d, too_far), in_angle), hn::Load(du, cone.grade.data()));
  }
  return grades;
}

/// The same in any view. `rise` is the point's height above each observer's feet.
template <typename Tag, typename V>
HWY_INLINE auto grades_in_view(Tag d, const View& view, float range_scale, V x, V y, V z, V gaze_x, V gaze_y, V gaze_z,
                               V rise) {
  const hn::RebindToUnsigned<Tag> du;
  V distance_squared, along_squared, across_squared;
  resolve(x, y, z, gaze_x, gaze_y, gaze_z, distance_squared, along_squared, across_squared);
  V right_squared = hn::Zero(d);
  V up_squared = hn::Zero(d);
  if (view.has_vertical_angle()) {
    const V run = hn::Sqrt(hn::Add(hn::Mul(gaze_x, gaze_x), hn::Mul(gaze_z, gaze_z)));
    const auto has_run = hn::Gt(run, hn::Zero(d));
    const V side_x = hn::IfThenElseZero(has_run, hn::Div(hn::Neg(gaze_z), run));
    const V side_z = hn::IfThenElse(has_run, hn::Div(gaze_x, run), hn::Abs(gaze_y));
    const V right = hn::Add(hn::Mul(x, side_x), hn::Mul(z, side_z));
    const V up = hn::Add(hn::Mul(hn::Sub(hn::Mul(y, gaze_z), hn::Mul(z, gaze_y)), side_x),
                         hn::Mul(hn::Sub(hn::Mul(x, gaze_y), hn::Mul(y, gaze_x)), side_z));
    right_squared = hn::Mul(right, right);
    up_squared = hn::Mul(up, up);
  }
  const std::span<const ViewZone> zones = view.zones();
  auto grades = hn::Zero(du);
  for (std::size_t index = zones.size(); index-- > 0;) {
    const ViewZone& zone = zones[index];
    const float range = zone.range_m * range_scale;
    const auto within = [&](V distance, V ahead, V aside) HWY_ATTR {
      return hn::And(
          hn::Le(distance, hn::Set(d, range * range)),
          hn::Ge(hn::Mul(hn::Set(d, zone.along_weight), ahead), hn::Mul(hn::Set(d, zone.across_weight), aside)));
    };
    auto inside = within(distance_squared, along_squared, zone.vertical_deg ? right_squared : across_squared);
    if (zone.vertical_deg) {
      const V level_squared = hn::Add(hn::Abs(along_squared), right_squared);
      inside = hn::And(inside, hn::Ge(hn::Mul(hn::Set(d, zone.level_weight), level_squared),
                                      hn::Mul(hn::Set(d, zone.up_weight), up_squared)));
    } else if (zone.shape == Shape::kWedge) {
      const V ahead = hn::Add(hn::Mul(x, gaze_x), hn::Mul(z, gaze_z));
      const V aside = hn::Sub(hn::Mul(z, gaze_x), hn::Mul(x, gaze_z));
      inside =
          hn::And(within(hn::Add(hn::Mul(x, x), hn::Mul(z, z)), hn::Mul(ahead, hn::Abs(ahead)), hn::Mul(aside, aside)),
                  hn::And(hn::Ge(rise, hn::Zero(d)), hn::Le(rise, hn::Set(d, zone.height_m))));
    }
    grades = with_grade(d, grades, inside, hn::Set(du, static_cast<std::uint32_t>(zone.grade)));
  }
  return grades;
}

/// Writes the eye and the ZoneHit of each observer that has the point in a zone, after the end of `rays`, and returns
/// their number. `kCones` is for a view of that many round cones; 0 serves any view.
template <typename Tag, std::size_t kCones>
std::size_t find_zone_hits(const Grid& grid, const EyeGrid::Columns& eyes, float radius_m, const View& view,
                           const EyeGrid::Aim& aim, RayList& rays, Work& work) {
  const Tag d;
  const hn::RebindToUnsigned<Tag> du;
  std::array<ScaledZone, kCones> cones;
  for (std::size_t index = 0; index != kCones; ++index)
    scale_zone(d, view.zones()[index], aim.range_scale, cones[index]);
  // Copied to locals, or possible aliasing would reload them after each store.
  const Vec3 point = aim.point;
  const float range_scale = aim.range_scale;
  const std::array eye{eyes.eye_x.data(), eyes.eye_y.data(), eyes.eye_z.data()};
  const std::array gaze{eyes.gaze_x.data(), eyes.gaze_y.data(), eyes.gaze_z.data()};
  const std::array from{rays.from[0].data(), rays.from[1].data(), rays.from[2].data()};
  std::uint32_t* const tags = rays.tags.data();
  std::size_t end = rays.size;

  const Grid::Circle circle = grid.circle(point, radius_m);
  // Each run is found a row early, so that the mispredicted end of one does not wait for the start of the next.
  Grid::Run next;
  for (std::uint32_t row = circle.first_row; row <= circle.end_row; ++row) {
    const auto [first, last] = std::exchange(next, row < circle.end_row ? grid.run(circle, row) : Grid::Run{});
    work.pairs_tested += last - first;
    for (std::size_t slot = first; slot < last; slot += hn::Lanes(d)) {
      const auto eye_x = hn::LoadU(d, eye[0] + slot);
      const auto eye_y = hn::LoadU(d, eye[1] + slot);
      const auto eye_z = hn::LoadU(d, eye[2] + slot);
      const auto x = hn::Sub(hn::Set(d, point.x), eye_x);
      const auto y = hn::Sub(hn::Set(d, point.y), eye_y);
      const auto z = hn::Sub(hn::Set(d, point.z), eye_z);
      const auto gaze_x = hn::LoadU(d, gaze[0] + slot);
      const auto gaze_y = hn::LoadU(d, gaze[1] + slot);
      const auto gaze_z = hn::LoadU(d, gaze[2] + slot);
      const auto grades = kCones > 0 ? grades_in_cones(d, cones, x, y, z, gaze_x, gaze_y, gaze_z)
                                     : grades_in_view(d, view, range_scale, x, y, z, gaze_x, gaze_y, gaze_z,
                                                      hn::Sub(hn::Set(d, point.y), hn::LoadU(d, &eyes.feet_y[slot])));

      const auto seen = hn::AndNot(hn::Eq(grades, hn::Zero(du)), hn::FirstN(du, last - slot));
      pack(d, eye_x, hn::RebindMask(d, seen), from[0] + end);
      pack(d, eye_y, hn::RebindMask(d, seen), from[1] + end);
      pack(d, eye_z, hn::RebindMask(d, seen), from[2] + end);
      end += pack(du, hn::Or(hn::ShiftLeft<ZoneHit::kGradeBits>(counting_from(slot, du)), grades), seen, tags + end);
    }
  }
  return end - rays.size;
}

template <typename Tag>
void list_rays_by(const Grid& grid, const EyeGrid::Columns& eyes, float radius_m, const View& view,
                  const EyeGrid::Aim& aim, RayList& rays, Work& work) {
  static constexpr std::array kByCones{find_zone_hits<Tag, 0>, find_zone_hits<Tag, 1>, find_zone_hits<Tag, 2>,
                                       find_zone_hits<Tag, 3>, find_zone_hits<Tag, 4>, find_zone_hits<Tag, 5>,
                                       find_zone_hits<Tag, 6>};
  const std::size_t cones = !view.is_round() || view.zones().size() >= kByCones.size() ? 0 : view.zones().size();
  const std::size_t start = rays.size;
  rays.size += kByCones[cones](grid, eyes, radius_m, view, aim, rays, work);

  const Tag d;
  const hn::RebindToUnsigned<Tag> du;
  const EyeGrid::Aim same = aim;
  const std::array to{rays.to[0].data(), rays.to[1].data(), rays.to[2].data()};
  std::uint32_t* const rows = rays.hint_rows.data();
  for (std::size_t first = start, end = rays.size; first < end; first += hn::Lanes(d)) {
    hn::StoreU(hn::Set(d, same.point.x), d, to[0] + first);
    hn::StoreU(hn::Set(d, same.point.y), d, to[1] + first);
    hn::StoreU(hn::Set(d, same.point.z), d, to[2] + first);
    hn::StoreU(hn::Set(du, same.hint_row), du, rows + first);
  }
}

void list_rays(const Grid& grid, const EyeGrid::Columns& eyes, float radius_m, const View& view,
               const EyeGrid::Aim& aim, RayList& rays, Work& work, Vectors vectors) {
  static constexpr std::array kByVectors{list_rays_by<FloatTag>, list_rays_by<hn::CappedTag<float, 8>>};
  kByVectors[static_cast<std::size_t>(vectors)](grid, eyes, radius_m, view, aim, rays, work);
}

}  // namespace sensebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sensebench {

HWY_EXPORT(transpose_observers);
HWY_EXPORT(list_rays);

void EyeGrid::fill_columns() {
  HWY_DYNAMIC_DISPATCH(transpose_observers)(chosen_.all().data(), grid_.points(), columns_);
}

void EyeGrid::add_rays(const View& view, const Aim& aim, RayList& rays, Work& work, Vectors vectors) const {
  assert(rays.room() >= rays.size + size() + kSimdOverrun);
  // The second term covers the rounding of the centres far from the origin.
  const float radius_m = radius_m_ + 3e-7F * (std::abs(aim.point.x) + std::abs(aim.point.z));
  HWY_DYNAMIC_DISPATCH(list_rays)(grid_, columns_, radius_m, view, aim, rays, work, vectors);
}

}  // namespace sensebench
#endif
