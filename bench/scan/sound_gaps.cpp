#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/scan/sound.hpp"
#include "bench/scan/sound_survey.hpp"
#include "core/base/angle.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::scan {
namespace {

/// Looks outward from each boundary edge of the ground for more navmesh, which no short walk leads to.
class SoundGapFinder {
 public:
  SoundGapFinder(const Site& site, SoundSurvey& survey)
      : survey_(survey), mesh_(survey.mesh()), counts_(mesh_.polygons.size(), Counts::kNever) {
    constexpr double kLeastIslandM2 = 4;
    const Islands islands = find_islands(mesh_);
    for (PolygonId polygon = 0; polygon < counts_.size(); ++polygon) {
      if (islands.area_m2[islands.of_polygon[polygon]] >= kLeastIslandM2) counts_[polygon] = Counts::kIfLevel;
    }
    for (const PolygonId polygon : site.ground) counts_[polygon] = Counts::kAlways;
  }

  std::vector<SoundFault> faults_of(PolygonId polygon, std::size_t thread) const {
    std::vector<SoundFault> faults;
    const std::span<const NavEdge> edges = mesh_.edges_of(polygon);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (edges[i].neighbour != kNoPolygon) continue;
      const Vec3 a = mesh_.vertices[edges[i].vertex];
      const Vec3 b = mesh_.vertices[edges[(i + 1) % edges.size()].vertex];
      const Vec3 outward = normalized(Vec3{a.z - b.z, 0, b.x - a.x});
      const auto places = static_cast<int>(std::ceil(plan_distance(a, b) / SoundSurvey::kSpacingM));
      for (int place = 0; place < places; ++place) {
        Vec3 point = lerp(a, b, (static_cast<float>(place) + 0.5F) / static_cast<float>(places));
        point.y = height_at(mesh_, polygon, point);
        if (const auto fault = fault_at({polygon, point}, outward, thread)) faults.push_back(*fault);
      }
    }
    return faults;
  }

 private:
  /// A cut leaves the floor beyond it unreachable. But so is the top of a crate, where nobody stands.
  enum class Counts : std::uint8_t { kNever, kIfLevel, kAlways };

  static constexpr float kWidestCutM = 3;
  static constexpr float kLevelM = 0.6F;  ///< Floors this close in height are level with each other.

  /// Where a level line from `from` first enters a polygon, if it does so within kWidestCutM.
  std::optional<float> entry_m(PolygonId polygon, Vec3 from, Vec3 heading) const {
    double enters_m = 0;
    double leaves_m = widen(kWidestCutM);
    const std::span<const NavEdge> edges = mesh_.edges_of(polygon);
    Vec3d a = widen(mesh_.vertices[edges.back().vertex]);
    for (const NavEdge& edge : edges) {
      const Vec3d b = widen(mesh_.vertices[edge.vertex]);
      const double side = plan_side(a, b, widen(from));
      const double rate = plan_side(a, b, widen(from) + widen(heading)) - side;
      if (rate > 0) enters_m = std::max(enters_m, -side / rate);
      if (rate < 0) leaves_m = std::min(leaves_m, -side / rate);
      if (rate == 0 && side < 0) return std::nullopt;
      a = b;
    }
    return leaves_m - enters_m > seam_width_at(from) ? std::optional(narrow(enters_m)) : std::nullopt;
  }

  Anchor far_side(const Anchor& edge, Vec3 outward) const {
    Anchor nearest;
    float nearest_m = kWidestCutM;
    const Box3 line = bounds_of(std::array{edge.point, edge.point + outward * kWidestCutM});
    survey_.polygons().for_each(grown(line, 0, kBodyHeight), [&](PolygonId polygon) {
      if (polygon == edge.polygon || counts_[polygon] == Counts::kNever) return;
      const std::optional<float> away_m = entry_m(polygon, edge.point, outward);
      if (!away_m || *away_m >= nearest_m) return;
      Vec3 point = edge.point + outward * *away_m;
      point.y = height_at(mesh_, polygon, point);
      if (std::abs(point.y - edge.point.y) > (counts_[polygon] == Counts::kAlways ? kBodyHeight : kLevelM)) return;
      nearest = {polygon, point};
      nearest_m = *away_m;
    });
    return nearest;
  }

  bool is_clear(const RayScene& rays, const Witness& pair, Vec3 offset) const {
    return !rays.blocked({pair.observer + offset, pair.target + offset}, survey_.all_open());
  }

  std::optional<std::uint32_t> group_on(const RayScene& rays, const Segment& segment) const {
    const std::optional<RayHit> hit = rays.first_hit(segment, survey_.all_open());
    return hit ? std::optional(survey_.world().level().triangles[hit->triangle].group) : std::nullopt;
  }

  std::optional<std::uint32_t> floor_under(Vec3 point) const {
    return group_on(survey_.world().walker_rays(), {point + Vec3{0, kLevelM, 0}, point - Vec3{0, kLevelM, 0}});
  }

  /// Whether there is nothing but open floor between the pair, as in a doorway that was too narrow for the bake.
  bool is_open_floor(const Witness& pair, Vec3 across, Vec3 middle) const {
    constexpr float kHalfWidthM = 0.1F;  // A narrower opening is a crack.
    const Vec3 aside = Vec3{-across.z, 0, across.x} * kHalfWidthM;
    for (const float height_m : {SoundSurvey::kKneeM, kBodyHeight / 2}) {
      for (const Vec3 offset : {aside, Vec3{}, -aside}) {
        if (!is_clear(survey_.world().walker_rays(), pair, offset + Vec3{0, height_m, 0})) return false;
      }
    }
    return std::abs(pair.observer.y - pair.target.y) <= kLevelM && floor_under(middle);
  }

  /// Sound goes straight across open floor, so a cut there shows only to a pair who stand round a corner from it.
  std::optional<Witness> witness_round_corner(const Anchor& near, const Anchor& far, Vec3 across,
                                              std::size_t thread) const {
    for (const float away_m : {0.75F, 1.5F}) {
      for (const double turn_deg : {90, -90, 45, -45}) {
        const Vec3 heading = turned(across, sin_cos_deg(turn_deg));
        const Vec3 mirrored = turned(across, sin_cos_deg(180 - turn_deg));
        const Witness pair{survey_.step(near, mirrored, away_m).point, survey_.step(far, heading, away_m).point};
        if (survey_.world().sound_rays().blocked(survey_.eye_line(pair), survey_.all_open()) &&
            survey_.hears_nothing(pair, thread)) {
          return pair;
        }
      }
    }
    return std::nullopt;
  }

  std::optional<SoundFault> fault_at(const Anchor& edge, Vec3 outward, std::size_t thread) const {
    constexpr float kInsetM = 0.2F;
    constexpr Vec3 kOverhead{0, kBodyHeight + 0.01F, 0};
    constexpr Vec3 kKnee{0, SoundSurvey::kKneeM, 0};
    const World& world = survey_.world();
    const Anchor other_edge = far_side(edge, outward);
    if (!other_edge.valid()) return std::nullopt;
    const Anchor near = survey_.step(edge, -outward, kInsetM);
    const Anchor far = survey_.step(other_edge, outward, kInsetM);
    const Witness pair{near.point, far.point};
    if (!is_clear(world.sound_rays(), pair, kOverhead)) return std::nullopt;

    SoundFault fault{lerp(edge.point, other_edge.point, 0.5F), outward, pair,
                     group_on(world.sound_rays(), survey_.eye_line(pair))};
    const bool goes_straight = !fault.group && world.rule().kinds[kGuardKind].hearing.direct;
    if (goes_straight && !is_open_floor(pair, outward, fault.at)) return std::nullopt;
    if (survey_.is_joined(near, far, thread)) return std::nullopt;
    if (goes_straight) {
      const std::optional<Witness> aside = witness_round_corner(near, far, outward, thread);
      if (!aside) return std::nullopt;
      fault.witness = *aside;
      fault.group = group_on(world.sound_rays(), survey_.eye_line(*aside));
    } else if (!survey_.hears_nothing(pair, thread)) {
      return std::nullopt;
    }
    if (!fault.group) fault.group = group_on(world.walker_rays(), {pair.observer + kKnee, pair.target + kKnee});
    if (!fault.group) fault.group = floor_under(fault.at);
    return fault;
  }

  SoundSurvey& survey_;
  const NavMesh& mesh_;
  std::vector<Counts> counts_;  ///< By polygon: whether it counts as the far side of a cut.
};

}  // namespace

std::optional<std::vector<Finding>> find_sound_gaps(const Site& site, Monitor& monitor) {
  if (!SoundSurvey::applies_to(site.world)) return std::nullopt;
  SoundSurvey survey(site);
  const SoundGapFinder finder(site, survey);
  const auto faults_of = [&](PolygonId polygon, std::size_t thread) { return finder.faults_of(polygon, thread); };
  return survey.find(FindingKind::kSoundGap, true, faults_of, monitor, "seeking sound gaps");
}

}  // namespace sensebench::scan
