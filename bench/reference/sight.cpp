#include "bench/reference/sight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "bench/reference/pair.hpp"
#include "bench/reference/volumes.hpp"

namespace sensebench::reference {
namespace {

/// A point given as right, up and forward from a body's feet.
Vec3d on_body(const Body& body, Vec3d local) {
  const Vec3d forward = in_plan(body.gaze) == Vec3d{} ? Vec3d{1, 0, 0} : normalized(in_plan(body.gaze));
  const Vec3d right = cross(forward, Vec3d{0, 1, 0});
  return body.feet + right * local.x + Vec3d{0, local.y, 0} + forward * local.z;
}

double degrees_of(double across, double along) {
  return across == 0 && along == 0 ? 0 : std::atan2(across, along) / std::numbers::pi * 180;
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
  return std::ranges::any_of(rule.zones, [&](const Zone& own) {
    const Zone zone = pair.kept ? own.kept() : own;
    const double radius = 0.01 + (zone.shape == Shape::kCone ? half_height : widen(kBodyRadius));
    const Bearing middle = Sight::bearing(pair.observer, pair.target.feet + Vec3d{0, half_height, 0}, zone);
    if (middle.distance_m <= radius) return true;
    const double spread_deg = std::asin(radius / middle.distance_m) / std::numbers::pi * 180;
    return middle.distance_m - radius <= widen(zone.range_m) * range_scale &&
           (zone.vertical_deg || middle.angle_deg - spread_deg <= widen(zone.angle_deg) / 2);
  });
}

}  // namespace

Vec3d aim_point(const Body& target, const AimPoint& aim) {
  if (aim.at_eye) return target.eye;
  const Vec3d offset = widen(aim.offset);
  return on_body(target, {offset.x, offset.y * widen(target.agent->height_m) / widen(kBodyHeight), offset.z});
}

class Sight::Sightlines {
 public:
  /// For lines whose ends are within `margin` of the pair's eye and of `to`, along each axis.
  Sightlines(const Sight& sight, const Pair& pair, Vec3d to, Vec3d margin)
      : sight_(sight), pair_(pair), to_(to), margin_(margin) {}

  double share(Vec3d from, Vec3d to, double slack_m = 0) {
    if (!opaque_) opaque_ = corridor_of(sight_.opaque_[pair_.observer.agent->kind]);
    // Through a dense mesh, the BVH is the quicker way to the same answer.
    constexpr std::size_t kFew = 48;
    const bool blocked =
        opaque_->triangles.size() > kFew ? sight_.blocked(pair_, from, to) : opaque_->blocked(from, to);
    return blocked ? 0 : share_past_clutter(from, to, slack_m);
  }

  /// For a line that no opaque wall stops.
  double share_past_clutter(Vec3d from, Vec3d to, double slack_m) {
    const SightRule& rule = sight_.rule(pair_);
    if (!volumes_) {
      volumes_ = volumes_near(sight_.world_, pair_, rule.bodies, pair_.observer.eye, to_, length(margin_));
      if (const auto& groups = sight_.translucent_[pair_.observer.agent->kind]) translucent_ = corridor_of(*groups);
    }
    return volumes_hide(*volumes_, from, to, slack_m) ? 0 : translucent_.share(from, to, rule.walls, slack_m);
  }

 private:
  Corridor corridor_of(const GroupMask& groups) const {
    return sight_.rays_.corridor(pair_.observer.eye, to_, margin_, groups, pair_.doors());
  }

  const Sight& sight_;
  const Pair& pair_;
  Vec3d to_;
  Vec3d margin_;
  // Each is gathered when a line first gets that far.
  std::optional<Corridor> opaque_;
  std::optional<std::vector<Volume>> volumes_;
  Corridor translucent_;
};

Sight::Sight(const World& world, const Rays& rays)
    : world_(world), rays_(rays), every_group_(world.level().groups.size(), true) {
  for (const Kind& kind : world.rule().kinds) {
    opaque_.push_back(kind.sight.walls.opaque());
    const GroupMask translucent = kind.sight.walls.translucent();
    translucent_.push_back(std::ranges::count(translucent, true) > 0 ? std::optional(translucent) : std::nullopt);
  }
}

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
  for (const AimPoint& aim : rule(pair).aim_points) points.push_back(aim_point(pair.target, aim));
  return points;
}

Bearing Sight::bearing(const Body& observer, Vec3d point, const Zone& zone) {
  const bool in_the_plan = zone.shape == Shape::kWedge;
  const Vec3d offset = in_the_plan ? in_plan(point - observer.eye) : point - observer.eye;
  const Vec3d gaze = in_the_plan ? in_plan(observer.gaze) : observer.gaze;
  if (offset == Vec3d{} || gaze == Vec3d{}) return {length(offset)};
  if (!zone.vertical_deg) return {length(offset), degrees_of(length(cross(offset, gaze)), dot(offset, gaze))};

  const Vec3d to_right = in_plan(gaze) == Vec3d{} ? Vec3d{0, 0, 1} : normalized(cross(gaze, Vec3d{0, 1, 0}));
  const double forward = dot(offset, normalized(gaze));
  const double right = dot(offset, to_right);
  const double up = dot(offset, cross(to_right, normalized(gaze)));
  return {length(offset), degrees_of(std::abs(right), forward), degrees_of(std::abs(up), std::hypot(forward, right))};
}

bool Sight::holds(const Zone& zone, const Body& observer, Vec3d point, double range_scale) {
  const double range_m = widen(zone.range_m) * range_scale;
  const double rise = point.y - observer.feet.y;
  if (zone.shape == Shape::kWedge && (rise < 0 || rise > widen(zone.height_m))) return false;
  // The arc tangents are the slow part.
  if (length_squared(in_plan(point - observer.eye)) > 1.001 * range_m * range_m) return false;
  const Bearing seen = bearing(observer, point, zone);
  return seen.distance_m <= range_m && seen.angle_deg <= widen(zone.angle_deg) / 2 &&
         seen.elevation_deg <= widen(zone.vertical_deg.value_or(180)) / 2;
}

std::optional<std::size_t> Sight::zone_of(const Pair& pair, Vec3d point, double share) const {
  const std::vector<Zone>& zones = rule(pair).zones;
  const double light = range_scale(pair);
  const auto in = [&](const Zone& zone) {
    if (zone.through_walls) return holds(zone, pair.observer, point, light);
    return share > 0 && holds(zone, pair.observer, point, light * share);
  };
  auto found = std::ranges::find_if(zones, in);
  if (found == zones.end() && pair.kept) found = std::ranges::find_if(zones, in, &Zone::kept);
  return found == zones.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - zones.begin()));
}

bool Sight::blocked(const Pair& pair, Vec3d from, Vec3d to) const {
  return rays_.blocked(from, to, opaque_[pair.observer.agent->kind], pair.doors());
}

double Sight::share_left(const Pair& pair, Vec3d point) const {
  if (blocked(pair, pair.observer.eye, point)) return 0;
  return Sightlines(*this, pair, point, {}).share_past_clutter(pair.observer.eye, point, pair.slack_m);
}

std::vector<Obstacle> Sight::obstacles(const Pair& pair, Vec3d point) const {
  const Vec3d eye = pair.observer.eye;
  std::vector<Obstacle> found =
      groups_on_line(rays_.corridor(eye, point, {}, every_group_, pair.doors()), eye, point, rule(pair).walls);
  const std::vector<Volume> heeded = volumes_near(world_, pair, rule(pair).bodies, eye, point, 0);
  std::set<AgentId> listed;
  for (const auto& [shape, is_body] : volumes_near(world_, pair, kAllLayers, eye, point, 0)) {
    const std::optional<Passage> passage = passage_through(shape, eye, point);
    if (!passage || !listed.insert(shape.id).second) continue;
    Obstacle& obstacle = found.emplace_back(Obstacle{Obstacle::Type::kSolidBlocker, shape.id, passage->enter});
    if (is_body) {
      obstacle.type = Obstacle::Type::kBody;
      const auto id_of = [](const Volume& volume) { return volume.shape.id; };
      obstacle.share = std::ranges::count(heeded, obstacle.id, id_of) > 0 ? 0 : 1;
    } else if (shape.see_through_m > 0) {
      obstacle.type = Obstacle::Type::kCloud;
      const double inside_m = (passage->leave - passage->enter) * distance(eye, point);
      obstacle.share = std::max(1 - inside_m / widen(shape.see_through_m), 0.0);
    }
  }
  std::ranges::stable_sort(found, {}, &Obstacle::fraction);
  return found;
}

template <typename Share>
Grade Sight::grade_with(const Pair& pair, const Share& share_left) const {
  if (!senses(pair)) return Grade::kNone;
  std::uint32_t seen = 0;
  Grade best = Grade::kNone;
  for (const AimPoint& aim : rule(pair).aim_points) {
    const Vec3d point = aim_point(pair.target, aim);
    std::optional<std::size_t> zone = zone_of(pair, point);
    if (const double share = zone ? share_left(point) : 1; share < 1) zone = zone_of(pair, point, share);
    if (!zone) continue;
    ++seen;
    best = std::max(best, rule(pair).zones[*zone].grade);
  }
  return seen >= rule(pair).min_points ? best : Grade::kNone;
}

Grade Sight::grade(const Pair& pair) const {
  return grade_with(pair, [&](Vec3d point) { return share_left(pair, point); });
}

bool Sight::grade_after_some_move(const Pair& pair, const std::function<bool(Grade)>& test) const {
  const std::vector<Vec3d> points = aim_points(pair);
  // One corridor holds every ray: a move shifts an end by no more than its length, and twice that covers rounding.
  double spread_m = 0;
  for (const Vec3d point : points) spread_m = std::max(spread_m, distance(point, points.front()));
  Sightlines lines(*this, pair, points.front(), Vec3d{1, 1, 1} * (spread_m + 2 * pair.longest_move_m()));
  return pair.after_some_move([&](const Pair& moved) {
    const Vec3d eye = moved.observer.eye;
    return test(grade_with(moved, [&](Vec3d point) {
      return lines.share(kept_on_floor(pair, eye, point), kept_on_floor(pair, point, eye), moved.slack_m);
    }));
  });
}

Sight::Sightlines Sight::sightlines_to_body(const Pair& pair) const {
  const Vec3d half_size{widen(kBodyRadius), widen(pair.target.agent->height_m) / 2, widen(kBodyRadius)};
  return {*this, pair, pair.target.feet + Vec3d{0, half_size.y, 0}, half_size};
}

bool Sight::glimpsed(const Pair& pair) const {
  if (!senses(pair) || !body_nears_a_zone(pair, rule(pair), range_scale(pair))) return false;
  Sightlines lines = sightlines_to_body(pair);
  const bool through_walls = rule(pair).senses_through_walls();
  const auto in_view = [&](Vec3d local) {
    const Vec3d point = on_body(pair.target, local);
    const double share = lines.share(pair.observer.eye, point);
    return (share > 0 || through_walls) && zone_of(pair, point, share);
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
  Sightlines lines = sightlines_to_body(pair);
  const auto clear = std::ranges::count_if(points, [&](Vec3d p) { return lines.share(pair.observer.eye, p) > 0; });
  return static_cast<double>(clear) / static_cast<double>(points.size());
}

}  // namespace sensebench::reference
