#include "tests/independent/stealth_world.hpp"

#include <algorithm>

namespace sensebench::test::stealth_game {
namespace {

using Loop = std::vector<Vec>;

Vec on_floor(float x, float z) { return {x, 10, z}; }

Vec point_on(const Loop& loop, float metres) {
  for (std::size_t i = 0;; i = (i + 1) % loop.size()) {
    const Vec leg = loop[(i + 1) % loop.size()] - loop[i];
    if (metres <= length(leg)) return loop[i] + unit(leg) * metres;
    metres -= length(leg);
  }
}

/// Aims a little ahead, so that corners are turned smoothly.
Vec heading_on(const Loop& loop, float metres) { return unit(point_on(loop, metres + 1) - point_on(loop, metres)); }

float swing(float time_s, float period_s) { return std::sin(360 * kDegree * time_s / period_s); }

bool during(float time_s, float period_s, float from_s, float to_s) {
  const float phase = std::fmod(time_s, period_s);
  return phase >= from_s && phase < to_s;
}

bool falls_due(float time_s, float previous_s, float first_s, float period_s) {
  return time_s >= first_s && std::floor((time_s - first_s) / period_s) > std::floor((previous_s - first_s) / period_s);
}

void place_eye(Actor& actor, float lean_m) {
  actor.leaning = lean_m != 0;
  actor.eye = actor.feet + up(1.65F * actor.height_m / 1.8F) + right_of(actor.gaze) * lean_m;
}

Actor guard_at(int number, float time_s) {
  static const std::vector<Loop> kBeats = {{on_floor(-8, -23), on_floor(7, -23), on_floor(7, -17), on_floor(-8, -17)},
                                           {on_floor(-3, -28), on_floor(3, -28), on_floor(3, -12), on_floor(-3, -12)},
                                           {on_floor(12, -3), on_floor(27, -3), on_floor(27, 3), on_floor(12, 3)},
                                           {on_floor(35, -4), on_floor(45, -4), on_floor(45, 4), on_floor(35, 4)},
                                           {on_floor(0.4F, -32), on_floor(3.3F, -37), on_floor(16, -43.6F),
                                            on_floor(15.6F, -44.4F), on_floor(2.6F, -37.4F), on_floor(-0.4F, -32.3F)}};
  const auto n = static_cast<float>(number);
  Loop beat = kBeats[static_cast<std::size_t>(number % 5)];
  if (number % 2 == 1) std::reverse(beat.begin(), beat.end());
  const float walked = 1.9F * n + (1.05F + std::fmod(0.17F * n, 0.45F)) * time_s;
  Actor guard;
  guard.name = "g" + std::to_string(number);
  guard.kind = number % 6 == 0 ? Kind::kSentry : Kind::kGuard;
  guard.feet = point_on(beat, walked) + Vec{0.4F * std::sin(7 * n), 0, 0.4F * std::cos(11 * n)};
  const Vec heading = yawed(heading_on(beat, walked), 20 * kDegree * swing(time_s, 3.2F + 0.11F * n));
  guard.gaze = unit(heading + up(0.25F * swing(time_s + n, 7)));
  place_eye(guard, during(time_s + n, 9, 0, 2) ? 0.35F : 0);
  return guard;
}

Actor camera_at(const std::string& name, Vec at, Vec gaze, float time_s) {
  return {name, Kind::kCamera, at, unit(yawed(gaze, 35 * kDegree * swing(time_s, 8))), at};
}

Actor player_at(int number, float start_m, float speed, float time_s, float previous_s) {
  static const Loop kTour = {on_floor(16, -44),  on_floor(3, -37),    on_floor(0, -30),       on_floor(0, -9),
                             on_floor(3, -2),    on_floor(10, 0),     on_floor(17, 1.8F),     on_floor(23, 1.8F),
                             on_floor(30, 0),    on_floor(46, 0),     on_floor(46, -0.6F),    on_floor(30, -0.6F),
                             on_floor(23, 1.3F), on_floor(17, 1.3F),  on_floor(10, -0.5F),    on_floor(3.4F, -2.4F),
                             on_floor(0.5F, -9), on_floor(0.5F, -30), on_floor(3.4F, -36.6F), on_floor(16.3F, -43.5F)};
  const auto n = static_cast<float>(number);
  const bool crouching = speed < 1.3F && during(time_s + n, 8, 0, 6);
  Actor player;
  player.name = "p" + std::to_string(number);
  player.kind = Kind::kPlayer;
  player.feet = point_on(kTour, start_m + speed * time_s);
  player.gaze = heading_on(kTour, start_m + speed * time_s);
  player.height_m = crouching ? 1.0F : 1.8F;
  const float footstep_m = speed > 3 ? 16 : 8;
  if (falls_due(time_s, previous_s, 0.5F + 0.1F * n, 0.4F)) player.noise_m = crouching ? 2 : footstep_m;
  place_eye(player, during(time_s + n, 4, 0, 2) ? -0.55F : 0);
  return player;
}

std::vector<Prop> props_at(float time_s) {
  static const Loop kRoad = {{14, 11.1F, -1.5F}, {26, 11.1F, -1.5F}, {26, 11.1F, 0}, {14, 11.1F, 0}};
  std::vector<Prop> props = {
      {"truck", Shape::kBox, point_on(kRoad, 2 * time_s), {4, 2.2F, 1.8F}, 25 * kDegree * time_s, 0},
      {"sandbag", Shape::kCapsule, {2 * swing(time_s, 5), 11.3F, -25}, {0.9F, 2, 0.9F}, 0, 0}};
  if (during(time_s, 20, 2, 15)) {
    props.push_back({"smoke", Shape::kBox, {41, 11.5F, -1}, {4, 3, 4}, 0.4F, 2.5F});
    props.push_back({"grenade", Shape::kSphere, {38 + swing(time_s, 20), 11, -1}, {5, 5, 5}, 0, 4});
  }
  return props;
}

}  // namespace

World world_at(float time_s, float previous_s) {
  World world;
  world.time_s = time_s;
  for (int number = 0; number < 25; ++number) world.actors.push_back(guard_at(number, time_s));
  world.actors.push_back(camera_at("cam0", {4, 14, -24}, {-1, -0.6F, 1}, time_s));
  world.actors.push_back(camera_at("cam1", {12, 14, -4}, {1, -0.5F, 0.5F}, time_s));
  world.actors.push_back(camera_at("cam2", {46, 14, 0}, {-1, -0.5F, 0}, time_s));
  world.actors.push_back(camera_at("cam3", {20, 14, -47}, {-1, -0.4F, 0.6F}, time_s));
  if (time_s >= kEntryS) {
    world.actors.push_back(player_at(0, 18, 1.5F, time_s, previous_s));
    world.actors.push_back(player_at(1, 66, 0.9F, time_s, previous_s));
    world.actors.push_back(player_at(2, 84, 3.5F, time_s, previous_s));
    world.actors.push_back(player_at(3, 153, 1.2F, time_s, previous_s));
  }
  world.props = props_at(time_s);
  if (falls_due(time_s, previous_s, 2.5F, 10)) world.bangs.push_back({"bottle", on_floor(25, 3), 12});
  if (falls_due(time_s, previous_s, 5.1F, 20)) world.bangs.push_back({"shot", on_floor(0, -20), 200});
  if (falls_due(time_s, previous_s, 7, 33)) world.bangs.push_back({"alarm", {20, 14, 0}, 40});
  world.east_door_open = during(time_s, 12, 3, 9);
  world.north_door_open = during(time_s, 12, 4.5F, 10.5F);
  return world;
}

}  // namespace sensebench::test::stealth_game
