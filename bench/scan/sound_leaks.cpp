#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "bench/scan/sound.hpp"
#include "bench/scan/sound_survey.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

using Corners = std::array<Vec3, 3>;

Vec3 unit_normal_of(const Corners& corners) {
  return narrow(normalized(cross(widen(corners[1]) - widen(corners[0]), widen(corners[2]) - widen(corners[0]))));
}

/// The part of a wall's triangle that is `height_m` above a triangle of floor, or over its very rim.
std::optional<Segment> section_over(const Corners& wall, const Corners& floor, float height_m) {
  constexpr double kRimM = 0.01;
  const Vec3d up = widen(unit_normal_of(floor));
  if (up.y <= 0) return std::nullopt;
  const auto above_m = [&](Vec3 point) { return dot(widen(point) - widen(floor[0]), up) / up.y - widen(height_m); };
  std::vector<Vec3d> ends;
  for (std::size_t i = 0; i < 3; ++i) {
    const double from_m = above_m(wall[i]);
    const double to_m = above_m(wall[(i + 1) % 3]);
    if ((from_m < 0) != (to_m < 0))
      ends.push_back(lerp(widen(wall[i]), widen(wall[(i + 1) % 3]), from_m / (from_m - to_m)));
  }
  if (ends.empty()) return std::nullopt;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d a = widen(floor[i]);
    const Vec3d b = widen(floor[(i + 1) % 3]);
    const double first = plan_side(a, b, ends[0]) + kRimM * plan_distance(a, b);
    const double second = plan_side(a, b, ends[1]) + kRimM * plan_distance(a, b);
    if (first < 0 && second < 0) return std::nullopt;
    if (first < 0 || second < 0) ends[first < 0 ? 0 : 1] = lerp(ends[0], ends[1], first / (first - second));
  }
  return Segment{narrow(ends[0]), narrow(ends[1])};
}

/// Cuts the walls at eye height over each polygon, and tries to walk through each section.
class SoundLeakFinder {
 public:
  explicit SoundLeakFinder(SoundSurvey& survey)
      : survey_(survey),
        level_(survey.world().level()),
        rays_(survey.world().sound_rays()),
        walls_(upright_walls(level_)),
        tree_(bounds_of_walls()) {}

  std::vector<SoundFault> faults_of(PolygonId polygon, std::size_t thread) const {
    constexpr float kSpacingM = SoundSurvey::kSpacingM;
    const float eye_m = survey_.eye_line({}).from.y;
    std::vector<SoundFault> faults;
    // A finely divided wall is tried no more often than a plain one.
    std::set<std::array<std::int64_t, 4>> tried;
    for (const Corners& floor : survey_.mesh().surface_of(polygon)) {
      const Box3 box = bounds_of(floor);
      tree_.for_each(grown({box.min + Vec3{0, eye_m, 0}, box.max + Vec3{0, eye_m, 0}}, 0.01F, 0), [&](std::uint32_t i) {
        const Corners wall = level_.corners(walls_[i]);
        const std::optional<Segment> section = section_over(wall, floor, eye_m);
        if (!section) return;
        const Vec3 facing = normalized(in_plan(unit_normal_of(wall)));
        const auto places = static_cast<int>(std::ceil(plan_distance(section->from, section->to) / kSpacingM));
        for (int place = 0; place < places; ++place) {
          Vec3 point =
              lerp(section->from, section->to, (static_cast<float>(place) + 0.5F) / static_cast<float>(places));
          point.y = height_at(survey_.mesh(), polygon, point);
          const std::array<std::int64_t, 4> key{std::llround(point.x / kSpacingM), std::llround(point.z / kSpacingM),
                                                std::llround(facing.x), std::llround(facing.z)};
          if (!tried.insert(key).second) continue;
          const auto fault = fault_at({polygon, point}, facing, eye_m, walls_[i].group, thread);
          if (fault) faults.push_back(*fault);
        }
      });
    }
    return faults;
  }

 private:
  /// A navmesh is meant to pass through a door, and through a hedge that can be walked through.
  static std::vector<Triangle> upright_walls(const Level& level) {
    constexpr float kSteep = 0.6F;  // The cosine of 53 degrees.
    std::vector<Triangle> walls;
    std::ranges::copy_if(level.triangles, std::back_inserter(walls), [&](const Triangle& triangle) {
      const Group& group = level.groups[triangle.group];
      const Vec3 normal = unit_normal_of(level.corners(triangle));
      return group.blocks_sound && group.blocks_walkers && group.door == kNoDoor && normal != Vec3{} &&
             std::abs(normal.y) < kSteep;
    });
    return walls;
  }

  std::vector<Box3> bounds_of_walls() const {
    std::vector<Box3> boxes;
    for (const Triangle& wall : walls_) boxes.push_back(bounds_of(level_.corners(wall)));
    return boxes;
  }

  /// From a face to the next, if that one faces away and so closes a solid. It is 0 for a wall that is a single sheet.
  float thickness_m(Vec3 face, Vec3 inward) const {
    constexpr float kSkinM = 0.002F;
    constexpr float kThickestM = 50;
    const std::optional<RayHit> hit =
        rays_.first_hit({face + inward * kSkinM, face + inward * kThickestM}, survey_.all_open());
    const bool closes = hit && dot(unit_normal_of(level_.corners(level_.triangles[hit->triangle])), inward) > 0;
    return closes ? hit->fraction * kThickestM : 0;
  }

  /// Whether sound would get round anyway, as it does round a post or the tip of a corner.
  bool has_way_round(const Segment& eyes, Vec3 across) const {
    const Vec3 along{-across.z, 0, across.x};
    const auto is_clear = [&](Vec3 from, Vec3 to) { return !rays_.blocked({from, to}, survey_.all_open()); };
    return std::ranges::any_of(std::array{0.4F, -0.4F, 0.8F, -0.8F, 1.2F, -1.2F}, [&](float aside_m) {
      const Vec3 from = eyes.from + along * aside_m;
      const Vec3 to = eyes.to + along * aside_m;
      return is_clear(from, to) && is_clear(eyes.from, from) && is_clear(to, eyes.to);
    });
  }

  /// Whether the line runs lengthwise inside a wall, as it does from the end face of one that butts against another.
  bool runs_inside_wall(const Segment& eyes, Vec3 across) const {
    const Vec3 aside = Vec3{-across.z, 0, across.x} * 0.35F;
    return std::ranges::any_of(std::array{0.0F, 0.3F, 0.7F, 1.0F}, [&](float share) {
      const Vec3 point = lerp(eyes.from, eyes.to, share);
      return rays_.blocked({point, point + aside}, survey_.all_open()) &&
             rays_.blocked({point, point - aside}, survey_.all_open());
    });
  }

  std::optional<SoundFault> fault_at(const Anchor& face, Vec3 facing, float eye_m, std::uint32_t group,
                                     std::size_t thread) const {
    constexpr float kStandOffM = 0.4F;
    constexpr float kThroughM = 0.1F;  // The navmesh must go this far on each side.
    constexpr float kDeepM = 1;        // One that only dips into a solid carries no sound through it.
    const auto walked_m = [&](const Anchor& to) { return plan_distance(face.point, to.point); };
    const Anchor front = survey_.step(face, facing, kStandOffM);
    if (walked_m(front) < kThroughM) return std::nullopt;
    float thick_m = thickness_m(face.point + Vec3{0, eye_m, 0}, -facing);
    Anchor back = survey_.step(face, -facing, thick_m + kStandOffM);
    if (walked_m(back) < thick_m + kThroughM) {
      if (walked_m(back) < kDeepM) return std::nullopt;
      thick_m = 0;
      back = survey_.step(face, -facing, kStandOffM);
    }

    const Witness pair{front.point, back.point};
    const Segment eyes = survey_.eye_line(pair);
    constexpr Vec3 kKnee{0, SoundSurvey::kKneeM, 0};
    const bool walled = rays_.blocked(eyes, survey_.all_open()) &&
                        rays_.blocked({pair.observer + kKnee, pair.target + kKnee}, survey_.all_open());
    if (!walled || runs_inside_wall(eyes, facing) || has_way_round(eyes, facing)) return std::nullopt;
    if (!survey_.hears_round(pair, thread)) return std::nullopt;
    return SoundFault{face.point - facing * (thick_m / 2), facing, pair, group};
  }

  SoundSurvey& survey_;
  const Level& level_;
  const RayScene& rays_;
  std::vector<Triangle> walls_;
  BoxTree tree_;
};

}  // namespace

std::optional<std::vector<Finding>> find_sound_leaks(const Site& site, Monitor& monitor) {
  if (!site.scenario.level.navmesh_given() || !SoundSurvey::applies_to(site.world)) return std::nullopt;
  SoundSurvey survey(site);
  const SoundLeakFinder finder(survey);
  const auto faults_of = [&](PolygonId polygon, std::size_t thread) { return finder.faults_of(polygon, thread); };
  return survey.find(FindingKind::kSoundLeak, false, faults_of, monitor, "seeking sound leaks");
}

}  // namespace sensebench::scan
