#include "bench/reference/sight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "bench/reference/pair.hpp"

namespace sensebench::reference {
namespace {

/// A point given as right, up and forward from a body's feet.
Vec3d on_body(const Body& body, Vec3d local) {
  const Vec3d forward = in_plan(body.gaze) == Vec3d{} ? Vec3d{1, 0, 0} : normalized(in_plan(body.gaze));
  const Vec3d right = cross(forward, Vec3d{0, 1, 0});
  return body.feet + right * local.x + Vec3d{0, local.y, 0} + forward * local.z;
}

Vec3d aim_point(const Body& target, Vec3 aim) {
  return on_body(target,
                 {widen(aim.x), widen(aim.y) * widen(target.agent->height_m) / widen(kBodyHeight), widen(aim.z)});
}

/// The radius of a body's capsule at `up_m` above its feet.
double girth_at(const Body& body, double up_m) {
  const double height = widen(body.agent->height_m);
  const double radius = std::min(widen(kBodyRadius), height / 2);
  const double into_cap = std::max({radius - up_m, up_m - (height - radius), 0.0});
  return std::sqrt(std::max(radius * radius - into_cap * into_cap, 0.0));
}

std::array<Vec3d, 16> points_round_a_circle() {
  std::array<Vec3d, 16> points;
  for (std::size_t step = 0; step < points.size(); ++step) {
    const double turn = 2 * std::numbers::pi * static_cast<double>(step) / points.size();
    points[step] = {std::cos(turn), 0, std::sin(turn)};
  }
  return points;
}

/// False only if no point of the target's body is in a zone. The body lies in a ball as wide as it is tall, and in plan
/// within its radius, and the centimetre to spare covers any rounding.
bool body_nears_a_zone(const Pair& pair, const SightRule& rule, double range_scale) {
  const double half_height = widen(pair.target.agent->height_m) / 2;
  return std::ranges::any_of(rule.zones, [&](const Zone& zone) {
    const double radius = 0.01 + (zone.shape == Shape::kCone ? half_height : widen(kBodyRadius));
    const Bearing middle = Sight::bearing(pair.observer, pair.target.feet + Vec3d{0, half_height, 0}, zone.shape);
    if (middle.distance_m <= radius) return true;
    const double spread_deg = std::asin(radius / middle.distance_m) / std::numbers::pi * 180;
    return middle.distance_m - radius <= widen(zone.range_m) * range_scale &&
           middle.angle_deg - spread_deg <= widen(zone.angle_deg) / 2;
  });
}

}  // namespace

bool Sight::senses(const Pair& pair) const {
  return pair.observer.agent->id != pair.target.agent->id &&
         (rule(pair).senses & world_.kind_of(*pair.target.agent).layer) != 0;
}

double Sight::range_scale(const Pair& pair) const {
  const double dark = widen(rule(pair).dark_factor);
  return dark + (1 - dark) * widen(pair.target.agent->light);
}

std::vector<Vec3d> Sight::aim_points(const Pair& pair) const {
  std::vector<Vec3d> points;
  for (const Vec3 aim : rule(pair).aim_points) points.push_back(aim_point(pair.target, aim));
  return points;
}

Bearing Sight::bearing(const Body& observer, Vec3d point, Shape shape) {
  const Vec3d offset = shape == Shape::kWedge ? in_plan(point - observer.eye) : point - observer.eye;
  const Vec3d gaze = shape == Shape::kWedge ? in_plan(observer.gaze) : observer.gaze;
  if (offset == Vec3d{} || gaze == Vec3d{}) return {length(offset), 0};
  return {length(offset), std::atan2(length(cross(offset, gaze)), dot(offset, gaze)) / std::numbers::pi * 180};
}

std::optional<std::size_t> Sight::zone_of(const Pair& pair, Vec3d point, double range_scale) const {
  const std::vector<Zone>& zones = rule(pair).zones;
  const double rise = point.y - pair.observer.feet.y;
  std::array<std::optional<Bearing>, 2> bearings;  // By shape; the arc tangent is the slow part.
  for (std::size_t index = 0; index < zones.size(); ++index) {
    const Zone& zone = zones[index];
    if (zone.shape == Shape::kWedge && (rise < 0 || rise > widen(zone.height_m))) continue;
    std::optional<Bearing>& seen = bearings[static_cast<std::size_t>(zone.shape)];
    if (!seen) seen = bearing(pair.observer, point, zone.shape);
    if (seen->distance_m <= widen(zone.range_m) * range_scale && seen->angle_deg <= widen(zone.angle_deg) / 2)
      return index;
  }
  return std::nullopt;
}

bool Sight::blocked(const Pair& pair, Vec3d from, Vec3d to) const {
  return rays_.blocked(from, to, rule(pair).blocked_by, pair.doors);
}

std::optional<Hit> Sight::blocker(const Pair& pair, Vec3d point) const {
  return rays_.first_hit(pair.observer.eye, point, rule(pair).blocked_by, pair.doors);
}

template <typename Hidden>
Grade Sight::grade_with(const Pair& pair, const Hidden& hidden) const {
  if (!senses(pair)) return Grade::kNone;
  std::uint32_t seen = 0;
  Grade best = Grade::kNone;
  for (const Vec3 aim : rule(pair).aim_points) {
    const Vec3d point = aim_point(pair.target, aim);
    const std::optional<std::size_t> zone = zone_of(pair, point, range_scale(pair));
    if (!zone || hidden(point)) continue;
    ++seen;
    best = std::max(best, rule(pair).zones[*zone].grade);
  }
  return seen >= rule(pair).min_points ? best : Grade::kNone;
}

Grade Sight::grade(const Pair& pair) const {
  return grade_with(pair, [&](Vec3d point) { return blocked(pair, pair.observer.eye, point); });
}

bool Sight::grade_after_some_move(const Pair& pair, const std::function<bool(Grade)>& test) const {
  const std::vector<Vec3d> points = aim_points(pair);
  // One corridor holds every ray: a move shifts an end by no more than its length, and twice that covers rounding.
  double spread_m = 0;
  for (const Vec3d point : points) spread_m = std::max(spread_m, distance(point, points.front()));
  const double margin_m = spread_m + 2 * pair.longest_move_m();
  Corridor corridor = rays_.corridor(pair.observer.eye, points.front(), {margin_m, margin_m, margin_m},
                                     rule(pair).blocked_by, pair.doors);
  return pair.after_some_move([&](const Pair& moved) {
    const Vec3d eye = moved.observer.eye;
    return test(grade_with(moved, [&](Vec3d point) {
      return corridor.blocked(kept_on_floor(pair, eye, point), kept_on_floor(pair, point, eye));
    }));
  });
}

Corridor Sight::corridor_to_body(const Pair& pair) const {
  const Vec3d half_size{widen(kBodyRadius), widen(pair.target.agent->height_m) / 2, widen(kBodyRadius)};
  return rays_.corridor(pair.observer.eye, pair.target.feet + Vec3d{0, half_size.y, 0}, half_size,
                        rule(pair).blocked_by, pair.doors);
}

bool Sight::glimpsed(const Pair& pair) const {
  if (!senses(pair) || !body_nears_a_zone(pair, rule(pair), range_scale(pair))) return false;
  Corridor corridor = corridor_to_body(pair);
  const auto in_view = [&](Vec3d local) {
    const Vec3d point = on_body(pair.target, local);
    return !corridor.blocked(pair.observer.eye, point) && zone_of(pair, point, range_scale(pair));
  };
  // 19 levels from the head down, each with the axis and 16 points round the skin: 10 to 12 cm apart when standing.
  constexpr int kLevels = 18;
  static const std::array<Vec3d, 16> kAround = points_round_a_circle();
  for (int level = kLevels; level >= 0; --level) {
    const double up = widen(pair.target.agent->height_m) * level / kLevels;
    if (in_view({0, up, 0})) return true;
    const double girth = girth_at(pair.target, up);
    const auto skin_in_view = [&](Vec3d out) { return in_view({girth * out.x, up, girth * out.z}); };
    if (girth > 0 && std::ranges::any_of(kAround, skin_in_view)) return true;
  }
  return false;
}

std::vector<Vec3d> Sight::outline(const Pair& pair) {
  constexpr int kRows = 8;
  const Vec3d sideways = normalized(cross(pair.target.feet - pair.observer.eye, Vec3d{0, 1, 0}));
  std::vector<Vec3d> points;
  for (int row = 0; row < kRows; ++row) {
    const double up = widen(pair.target.agent->height_m) * (row + 0.5) / kRows;
    for (const double side : {-2.0 / 3, 0.0, 2.0 / 3}) {
      points.push_back(pair.target.feet + Vec3d{0, up, 0} + sideways * (side * girth_at(pair.target, up)));
    }
  }
  return points;
}

double Sight::exposure(const Pair& pair) const {
  const std::vector<Vec3d> points = outline(pair);
  Corridor corridor = corridor_to_body(pair);
  const auto clear = std::ranges::count_if(points, [&](Vec3d p) { return !corridor.blocked(pair.observer.eye, p); });
  return static_cast<double>(clear) / static_cast<double>(points.size());
}

}  // namespace sensebench::reference
