#include "bench/frames/route_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/navmesh/anchors.hpp"

namespace sensebench {
namespace {

constexpr float kAnyDropM = 1000;

std::string point_text(Vec3 point) {
  const auto rounded = [](float metres) { return std::round(widen(metres) * 100) / 100 + 0.0; };
  return fmt::format("[{}, {}, {}]", rounded(point.x), rounded(point.y), rounded(point.z));
}

std::string surface_name(const Level& level, std::uint32_t index) {
  const Triangle& triangle = level.triangles[index];
  const auto [a, b, c] = level.corners(triangle);
  const bool is_flat = std::abs(normalized(cross(widen(b) - widen(a), widen(c) - widen(a))).y) > 0.7;
  const std::string& name = level.groups[triangle.group].name;
  return is_flat ? fmt::format("a floor or a ceiling, '{}',", name) : fmt::format("'{}'", name);
}

/// How many legs are begun before the agent jumps or vanishes. The way back along a single leg is that leg again.
std::size_t legs_walked(const Placement& place) {
  const double end_s = place.jumps.empty() ? place.vanish_s : std::min(place.vanish_s, place.jumps.front().time_s);
  const std::size_t legs = place.route.size() > 2 ? place.route.size() : place.route.size() - 1;
  double time_s = place.appear_s;
  for (std::size_t leg = 0; leg < legs; ++leg) {
    time_s += place.waits_s[leg];
    if (time_s >= end_s) return leg;
    time_s += widen(distance(place.route[leg], place.route[(leg + 1) % place.route.size()]) / place.speed_mps);
  }
  return legs;
}

class RouteChecker {
 public:
  struct Fault {
    Vec3 at;
    std::string what;
  };

  RouteChecker(const Scenario& scenario, const World& world)
      : world_(world),
        all_open_(world.level().doors.size(), 1),
        step_m_(std::max(scenario.level.bake.max_climb_m, 0.3F) + 0.01F) {
    // A baked navmesh says nothing that the level does not, and only some commands have one.
    if (scenario.level.navmesh_given()) anchors_.emplace(world.navmesh(), world.walker_rays());
  }

  bool is_over_anything(Vec3 feet) const {
    return hit_along({feet + Vec3{0, kBodyHeight, 0}, feet - Vec3{0, kAnyDropM, 0}}) || is_on_floor(feet);
  }

  /// At the knee, which clears any step, and at the chest.
  std::optional<Fault> wall_across(Segment leg, const Placement& place, bool walks) const {
    float height_m = place.height_m;
    for (const Placement::Stance& stance : place.stances) height_m = std::min(height_m, stance.height_m);
    const float knee_m = walks ? step_m_ + 0.1F : 0;
    for (const float lift_m : {knee_m, walks ? std::max(0.75F * height_m, knee_m) : 0}) {
      const Vec3 lift{0, lift_m, 0};
      if (const std::optional<RayHit> hit =
              world_.walker_rays().first_hit({leg.from + lift, leg.to + lift}, all_open_)) {
        const Vec3 at = lerp(leg.from, leg.to, hit->fraction);
        return Fault{at,
                     fmt::format("runs through {} at {}", surface_name(world_.level(), hit->triangle), point_text(at))};
      }
    }
    return std::nullopt;
  }

  /// The middle of the first stretch with no floor that is too long to step over.
  std::optional<Fault> gap_along(Segment leg) const {
    constexpr float kSampleM = 0.25F;
    constexpr int kStrideSamples = 3;
    const int last = static_cast<int>(std::clamp(std::ceil(distance(leg.from, leg.to) / kSampleM), 1.0F, 400.0F));
    const auto sample = [&](int i) { return lerp(leg.from, leg.to, static_cast<float>(i) / static_cast<float>(last)); };
    for (int first = 0, end = 0; first <= last; first = end + 1) {
      for (end = first; end <= last && !is_on_floor(sample(end));) ++end;
      if (end - first >= std::min(kStrideSamples, last + 1)) return off_floor(sample((first + end - 1) / 2));
    }
    return std::nullopt;
  }

  std::optional<Fault> off_floor(Vec3 feet) const {
    if (is_on_floor(feet)) return std::nullopt;
    const std::optional<Vec3> below = hit_along({feet, feet - Vec3{0, kAnyDropM, 0}});
    const std::optional<Vec3> above = hit_along({feet, feet + Vec3{0, kBodyHeight, 0}});
    if (above && (!below || above->y - feet.y < feet.y - below->y))
      return Fault{feet, fmt::format("is {:.1f} m under the floor at {}", above->y - feet.y, point_text(feet))};
    if (below)
      return Fault{feet, fmt::format("floats {:.1f} m over the floor at {}", feet.y - below->y, point_text(feet))};
    return Fault{feet, fmt::format("floats at {}, with no floor under it", point_text(feet))};
  }

 private:
  std::optional<Vec3> hit_along(Segment segment) const {
    const std::optional<RayHit> hit = world_.walker_rays().first_hit(segment, all_open_);
    return hit ? std::optional(lerp(segment.from, segment.to, hit->fraction)) : std::nullopt;
  }

  bool is_on_floor(Vec3 feet) const {
    const Vec3 step{0, step_m_, 0};
    if (world_.walker_rays().blocked({feet + step, feet - step}, all_open_)) return true;
    const Anchor anchor = anchors_ ? anchors_->find(feet, all_open_) : Anchor{};
    return anchor.valid() && distance(anchor.point, feet) <= step_m_;
  }

  const World& world_;
  std::vector<std::uint8_t> all_open_;
  float step_m_;  ///< Feet this far from a floor are on it, as they are on a straight line up a flight of stairs.
  std::optional<AnchorFinder> anchors_;
};

}  // namespace

std::vector<RouteFault> check_routes(const Scenario& scenario, const World& world) {
  std::vector<RouteFault> faults;
  if (std::ranges::none_of(scenario.placements, [](const Placement& place) { return place.route.size() > 1; }))
    return faults;
  const RouteChecker checker(scenario, world);
  // A scenario with no level may do without a floor altogether.
  const bool has_floor =
      !is_no_level(scenario.level.source.text) || std::ranges::any_of(scenario.placements, [&](const Placement& place) {
        return checker.is_over_anything(place.route.front());
      });

  for (std::size_t index = 0; index < scenario.placements.size(); ++index) {
    const Placement& place = scenario.placements[index];
    const std::vector<Vec3>& route = place.route;
    if (route.size() < 2) continue;
    const bool walks = scenario.kinds[place.kind].kind.sight.eye_height_m > 0;
    const std::size_t count = scenario.play ? route.size() : legs_walked(place);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t next = (i + 1) % route.size();
      const Segment leg{route[i], route[next]};
      std::optional<RouteChecker::Fault> fault = scenario.play ? std::nullopt : checker.wall_across(leg, place, walks);
      if (!fault && walks && has_floor) fault = scenario.play ? checker.off_floor(leg.from) : checker.gap_along(leg);
      if (!fault) continue;
      const std::string where = scenario.play ? fmt::format("point {} of its route", i + 1)
                                              : fmt::format("its route from point {} {}to point {}", i + 1,
                                                            next == 0 ? "back " : "", next + 1);
      faults.push_back({index, fault->at,
                        fmt::format("{}: {} {}; {}", place.origin, where, fault->what,
                                    scenario.play ? "move it" : "move a point, or add one")});
    }
  }
  return faults;
}

}  // namespace sensebench
