#include "tests/independent/stealth_sensor.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace sensebench::test::stealth_game {
namespace {

struct View {
  enum class Form { kCone, kFrustum, kWedge, kNearSense };
  Form form = Form::kCone;
  Level level = Level::kAlert;
  float range_m = 0;
  float angle_deg = 0;
  float keep_range_m = 0;
  float keep_angle_deg = 0;
  float vertical = 0;  ///< A frustum's vertical angle in degrees, or a wedge's height in metres.
};

const std::vector<View>& views_of(Kind kind) {
  static const std::map<Kind, std::vector<View>> kViews = {
      {Kind::kGuard,
       {{View::Form::kFrustum, Level::kAlert, 12, 90, 15, 120, 30},
        {View::Form::kFrustum, Level::kSuspicious, 20, 110, 26, 150, 24},
        {View::Form::kNearSense, Level::kSuspicious, 2.5F, 360, 2.5F, 360, 0}}},
      {Kind::kSentry, {{View::Form::kWedge, Level::kAlert, 16, 100, 19, 100, 1.2F}}},
      {Kind::kCamera, {{View::Form::kCone, Level::kAlert, 18, 50, 18, 60, 0}}}};
  return kViews.at(kind);
}

int min_points(Kind kind) {
  if (kind == Kind::kCamera) return 3;
  return kind == Kind::kSentry ? 2 : 1;
}

bool within_opening(float across, float along, float opening_deg) {
  return std::atan2(std::abs(across), along) <= opening_deg / 2 * kDegree;
}

bool within_angles(const View& view, float angle_deg, const Actor& observer, Vec point, Bug bug) {
  const Vec offset = point - observer.eye;
  const Vec right = right_of(observer.gaze);
  const float ahead = dot(offset, observer.gaze);
  const float aside = dot(offset, right);
  const float above = dot(offset, cross(right, observer.gaze));
  switch (view.form) {
    case View::Form::kCone: return within_opening(std::hypot(aside, above), ahead, angle_deg);
    case View::Form::kFrustum:
      return within_opening(aside, ahead, angle_deg) &&
             (bug == Bug::kIgnoresVerticalAngle || within_opening(above, std::hypot(ahead, aside), view.vertical));
    case View::Form::kWedge:
      return within_opening(aside, dot(offset, unit(flat(observer.gaze))), angle_deg) && point.y >= observer.feet.y &&
             point.y <= observer.feet.y + view.vertical;
    case View::Form::kNearSense: break;
  }
  return true;
}

std::array<Vec, 5> aim_points(const Actor& target) {
  const auto at = [&](float right, float height, float forward) {
    return target.feet + right_of(target.gaze) * right + up(height * target.height_m / 1.8F) + target.gaze * forward;
  };
  return {at(0, 1.25F, 0), target.eye, at(-0.25F, 1.4F, 0), at(0.25F, 1.1F, 0.1F), at(0, 0.5F, 0)};
}

float sight_left_by(Surface wall, Kind observer) {
  if (observer == Kind::kCamera) return wall == Surface::kBush || wall == Surface::kBanner ? 1 : 0;
  if (wall == Surface::kBush) return 0.55F;
  return wall == Surface::kWindow ? 1 : 0;
}

float sound_left_by(Surface wall) {
  switch (wall) {
    case Surface::kBanner: return 1;
    case Surface::kBush: return 0.9F;
    case Surface::kEastDoor:
    case Surface::kNorthDoor: return 0.7F;
    default: return 0.5F;
  }
}

}  // namespace

Senses::Senses(const Colliders& colliders, World world, Bug bug)
    : colliders_(colliders), world_(std::move(world)), bug_(bug) {
  if (bug == Bug::kTruckStaysAtItsStart) world_.props.front() = world_at(0, 0).props.front();
}

std::vector<Surface> Senses::walls_between(Vec from, Vec to) const {
  std::vector<Surface> walls;
  std::map<Surface, float> wall_start;
  for (const RayHit& hit : colliders_.cast(from, to)) {
    if (hit.surface == Surface::kEastDoor && world_.east_door_open) continue;
    if (hit.surface == Surface::kNorthDoor && world_.north_door_open) continue;
    // The two doors are of one material, but too far apart to be one wall.
    const auto [start, first] = wall_start.try_emplace(hit.surface, hit.distance_m);
    if (!first && hit.distance_m - start->second < 0.5F) continue;
    start->second = hit.distance_m;
    walls.push_back(hit.surface);
  }
  return walls;
}

float Senses::light_factor(const Actor& target) const {
  struct Lamp {
    Vec at;
    float range_m;
    float intensity;
  };
  const Vec middle = target.feet + up(target.height_m / 2);
  float light = 0.2F;
  for (const Lamp& lamp :
       {Lamp{{0, 13, -20}, 12, 1}, Lamp{{20, 13, 0}, 12, 1}, Lamp{{40, 13, 0}, 14, 1}, Lamp{{10, 13, -40}, 10, 0.7F}}) {
    const float falloff = 1 - length(middle - lamp.at) / lamp.range_m;
    if (falloff <= 0) continue;
    const auto shades = [](Surface wall) { return sight_left_by(wall, Kind::kGuard) == 0; };
    if (std::ranges::none_of(walls_between(lamp.at, middle), shades)) light += lamp.intensity * falloff;
  }
  return 0.4F + 0.6F * std::min(light, 1.0F);
}

bool Senses::hidden(const Actor& observer, const Actor& target, Vec point) const {
  for (const Actor& other : world_.actors) {
    if (bug_ == Bug::kIgnoresBodies || other.kind == Kind::kCamera) continue;
    if (touches_capsule(observer.eye, point, other.feet + up(other.height_m / 2), 0.6F, other.height_m) &&
        other.name != observer.name && other.name != target.name)
      return true;
  }
  float smoke = 0;
  for (const Prop& prop : world_.props) {
    if (prop.shape == Shape::kCapsule) {
      if (touches_capsule(observer.eye, point, prop.centre, prop.size.x, prop.size.y)) return true;
      continue;
    }
    const float chord = prop.shape == Shape::kBox
                            ? chord_of_box(observer.eye, point, prop.centre, prop.size, prop.yaw_radians)
                            : chord_of_sphere(observer.eye, point, prop.centre, prop.size.x);
    if (chord == 0) continue;
    if (prop.see_through_m == 0) return true;
    smoke += chord / prop.see_through_m;
  }
  return smoke > 1;
}

Level Senses::see_point(const Actor& observer, const Actor& target, Vec point, float light, bool seen_before) const {
  std::optional<float> cached_share;
  const auto share = [&] {
    if (!cached_share) {
      cached_share = hidden(observer, target, point) ? 0.0F : 1.0F;
      for (const Surface wall : walls_between(observer.eye, point)) *cached_share *= sight_left_by(wall, observer.kind);
    }
    return *cached_share;
  };
  const Vec offset = point - observer.eye;
  for (const bool keeping : {false, true}) {
    if (keeping && !seen_before) break;
    for (const View& view : views_of(observer.kind)) {
      const float distance = length(view.form == View::Form::kWedge ? flat(offset) : offset);
      const float range = (keeping ? view.keep_range_m : view.range_m) * light;
      const float angle = keeping ? view.keep_angle_deg : view.angle_deg;
      if (distance > range || !within_angles(view, angle, observer, point, bug_)) continue;
      if (view.form == View::Form::kNearSense || (share() > 0 && distance <= range * share())) return view.level;
    }
  }
  return Level::kNone;
}

Percepts Senses::look(const Actor& observer, const Percepts& last_look) const {
  Percepts seen;
  for (const Actor& target : world_.actors) {
    if (target.kind != Kind::kPlayer || length(target.feet - observer.feet) > 30) continue;
    const bool seen_before = last_look.contains(target.name) && bug_ != Bug::kIgnoresKeepBounds;
    const float light = light_factor(target);
    int points = 0;
    Level best = Level::kNone;
    for (const Vec& point : aim_points(target)) {
      const Level level = see_point(observer, target, point, light, seen_before);
      if (level != Level::kNone) ++points;
      best = std::max(best, level);
    }
    if (points >= min_points(observer.kind)) seen[target.name] = best;
  }
  return seen;
}

Level Senses::hear(const Actor& listener, Vec feet, Vec mouth, float range_m) const {
  if (listener.kind == Kind::kSentry) range_m = std::min(range_m * 1.5F, 20.0F);
  float travel = length(feet - listener.feet);
  if (travel > range_m) return Level::kNone;
  if (bug_ != Bug::kIgnoresMuffling) {
    std::vector<float> shares = {1, 1};
    for (const Surface wall : walls_between(listener.eye, mouth)) shares.push_back(sound_left_by(wall));
    std::ranges::sort(shares);
    travel /= shares[0] * shares[1];
  }
  if (travel > range_m) return Level::kNone;
  return travel <= 0.4F * range_m ? Level::kAlert : Level::kSuspicious;
}

Percepts Senses::listen(const Actor& listener) const {
  Percepts heard;
  if (listener.kind == Kind::kCamera) return heard;
  for (const Actor& source : world_.actors) {
    if (source.noise_m == 0 || source.name == listener.name) continue;
    if (listener.kind == Kind::kSentry && source.kind != Kind::kPlayer) continue;
    heard[source.name] = hear(listener, source.feet, source.eye, source.noise_m);
  }
  for (const Bang& bang : world_.bangs) heard[bang.name] = hear(listener, bang.at, bang.at + up(0.1F), bang.range_m);
  std::erase_if(heard, [](const auto& entry) { return entry.second == Level::kNone; });
  return heard;
}

float Senses::seconds_to_fill(const Actor& observer, const Actor& target) const {
  float longest = 0;
  for (const View& view : views_of(observer.kind)) longest = std::max(longest, view.range_m);
  const float distance = length(aim_points(target)[0] - observer.eye);
  return std::lerp(0.4F, 2.5F, std::min(distance / (longest * light_factor(target)), 1.0F));
}

}  // namespace sensebench::test::stealth_game
