#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "bench/scenario/scenario_parts.hpp"
#include "bench/text/limits.hpp"

namespace sensebench {
namespace {

void read_crowd(const Field& field, CrowdSpec& crowd) {
  Fields table(field);
  if (const auto near = table["near"]) crowd.near = read_floor_point(*near);
  table.read("radius", crowd.radius_m, kMetres);
  table.read("crouch_share", crowd.crouch_share, kShare);
  table.read("pitch", crowd.pitch_deg, Range::from(0, 90));
  table.read("teleports", crowd.teleports_per_s, Range::from(0, 1000));
  table.read("respawns", crowd.respawns_per_s, Range::from(0, 1000));
  table.finish();
}

Lighting read_lighting(const Field& field) {
  Fields table(field);
  Lighting lighting;
  for (const Field& item : table.list("points")) {
    Fields point(item);
    PointLight& light = lighting.points.emplace_back(PointLight{.at = read_free_point(point.require("at"))});
    point.read("range", light.range_m, kMetres);
    point.read("intensity", light.intensity, Range::from(0, 1000));
    point.finish();
  }
  // In full daylight a lamp would change nothing.
  if (!lighting.points.empty()) lighting.ambient = 0;
  table.read("ambient", lighting.ambient, kShare);
  table.finish();
  return lighting;
}

void read_movement(Fields& table, Placement& place) {
  read_itinerary(table, place, read_floor_point);
  if (const auto gaze = table["gaze"]) {
    place.gaze = narrow(normalized(widen(gaze->vec3())));
    if (*place.gaze == Vec3{}) gaze->reject("it must point somewhere");
  }
  table.read("sweep", place.sweep_deg, Range::from(0, 360));
  table.read("sweep_period", place.sweep_period_s, Range::from(0.001, 1e6));
  for (const Field& item : table.list("teleport")) {
    Fields jump(item);
    place.jumps.push_back({jump.require("time").number(kSeconds), read_floor_point(jump.require("to"))});
    jump.finish();
  }
  std::ranges::stable_sort(place.jumps, {}, &Placement::Jump::time_s);
}

void read_stances(Fields& table, Placement& place) {
  constexpr Range kHeight = Range::above(0, 1000);
  table.read("height", place.height_m, kHeight);
  for (const Field& item : table.list("stance")) {
    Fields stance(item);
    place.stances.push_back(
        {stance.require("time").number(kSeconds), narrow(stance.require("height").number(kHeight))});
    stance.finish();
  }
  std::ranges::stable_sort(place.stances, {}, &Placement::Stance::time_s);
}

void refuse_unused_placement_keys(Fields& table, const Placement& place, bool plays) {
  const auto refuse = [&](std::string_view key, bool unused, std::string_view advice) {
    if (const auto field = table[key]; field && unused) field->reject_as_unused(advice);
  };
  refuse("light", !is_target(place.role), R"(only a target is seen, so add role = "both")");
  refuse("speed", !plays && place.route.size() < 2, "the agent stands still, so give it a `route`");
  refuse("sweep_period", !table["sweep"], "the gaze does not swing, so add `sweep`");
  refuse("step", !table["count"], "there is only one agent, so add `count`");
  refuse("teleport", !place.jumps.empty() && place.jumps.back().time_s >= place.vanish_s,
         "the agent vanishes before its last jump, so remove that");
}

/// One table may stand for `count` agents, each `step` further on than the last.
std::vector<Placement> read_placements(const Field& field, const Scenario& scenario, bool plays, std::size_t& points) {
  Fields table(field);
  Placement place;
  place.name = read_name(table);
  const auto role = table["role"];
  if (role && read_role(*role) == Role::kTarget) place.kind = kPlayerKind;
  if (const auto kind = table["kind"]) place.kind = static_cast<KindId>(kind->choice(scenario.kind_names()));
  place.role = role ? read_role(*role) : scenario.kinds[place.kind].role;

  read_movement(table, place);
  read_stances(table, place);
  table.read("light", place.light, kShare);
  if (place.route.size() > 1 && is_target(place.role))
    place.noise_m = scenario.noises.ranges_m[static_cast<std::size_t>(Gait::kWalk)];
  if (const auto noise = table["noise"]) {
    place.noise_m = noise->is(Setting::Type::kText) ? scenario.noises.ranges_m[noise->choice(gait_names())]
                                                    : narrow(noise->number(Range::from(0, 1e5)));
  }
  std::uint32_t count = 1;
  Vec3 step;
  table.read("count", count, Range::from(1, kMaxAgents));
  table.read("step", step);
  table.finish();
  if (place.route.empty()) field.reject("give it a place with `at`, or a `route`");
  refuse_unused_placement_keys(table, place, plays);
  if (scenario.placements.size() + count > kMaxAgents) field.reject(fmt::format("place {} agents at most", kMaxAgents));
  points += count * (place.route.size() + place.jumps.size());
  if (points > kMaxPlacedPoints)
    field.reject(fmt::format("all routes and jumps may have {} points at most; lower count", kMaxPlacedPoints));

  std::vector<Placement> copies(count, place);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto moved = [&](Vec3 point) { return narrow(widen(point) + widen(step) * i); };
    if (count > 1 && !place.name.empty()) copies[i].name = fmt::format("{}-{}", place.name, i + 1);
    copies[i].origin = fmt::format("{}: {}", field.setting().origin, field.path());
    if (!place.name.empty() || count > 1)
      copies[i].origin += fmt::format(" ({})", place.name.empty() ? fmt::format("copy {}", i + 1) : copies[i].name);
    for (Vec3& point : copies[i].route) point = moved(point);
    for (Placement::Jump& jump : copies[i].jumps) jump.to = moved(jump.to);
  }
  return copies;
}

}  // namespace

std::string read_name(Fields& table) {
  std::string name;
  table.read("name", name);
  if (name.size() > kMaxAgentNameBytes)
    table.require("name").reject(fmt::format("a name has {} bytes at most", kMaxAgentNameBytes));
  if (name.find_first_of(" \t\n:") != std::string::npos ||
      (!name.empty() && name.find_first_not_of("0123456789") == std::string::npos)) {
    table.require("name").reject("a name has no space or colon, and is not a bare number");
  }
  return name;
}

Vec3 read_floor_point(const Field& field) {
  const std::vector<Field> parts = field.list();
  if (parts.size() == 2)
    return {narrow(parts[0].number(kCoordinate)), kHeightLeftOut, narrow(parts[1].number(kCoordinate))};
  if (parts.size() != 3) field.reject("it must be three numbers, like [1, 0, 2], or [x, z] for a point on the floor");
  return field.vec3();
}

Vec3 read_free_point(const Field& field) {
  if (field.list().size() == 2)
    field.reject("it must be three numbers, [x, y, z]: only what stands on a floor may leave out its height");
  return field.vec3();
}

void read_itinerary(Fields& table, Itinerary& itinerary, Vec3 (*read_point)(const Field&)) {
  std::vector<Field> points = table.list("route");
  if (const auto at = table["at"]) points.insert(points.begin(), *at);
  const std::vector<Field> waits = table.list("wait");
  if (waits.size() > 1 && waits.size() != points.size()) {
    table.require("wait").reject(
        fmt::format("give one time for all the waypoints, or a time for each of the {}", points.size()));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (itinerary.route.empty() || read_point(points[i]) != itinerary.route.back()) {
      itinerary.route.push_back(read_point(points[i]));
      itinerary.waits_s.push_back(0);
    }
    if (!waits.empty()) itinerary.waits_s.back() = waits[i % waits.size()].number(kSeconds);
  }
  if (!waits.empty() && itinerary.route.size() == 1)
    table.require("wait").reject("it stands still, so give it a `route`");

  table.read("speed", itinerary.speed_mps, Range::above(0, 1e4));
  table.read("appear", itinerary.appear_s, kSeconds);
  if (const auto vanish = table["vanish"]) itinerary.vanish_s = vanish->number(Range::above(itinerary.appear_s, 1e6));
}

void read_agent_keys(Fields& top, Scenario& scenario) {
  if (const auto targets = top["targets"]) {
    if (targets->is(Setting::Type::kText)) {
      scenario.crowd.everyone_a_target = targets->choice({"all"}) == 0;
    } else {
      scenario.crowd.targets = static_cast<std::uint32_t>(targets->whole(Range::from(0, kMaxAgents)));
    }
  }
  if (const auto crowd = top["crowd"]) read_crowd(*crowd, scenario.crowd);
  if (const auto light = top["light"]) scenario.lighting = read_lighting(*light);

  std::map<std::string, double> free_from_s;
  std::size_t points = 0;
  const bool plays = top["play"].has_value();
  for (const Field& field : top.list("place")) {
    for (Placement& place : read_placements(field, scenario, plays, points)) {
      if (!place.name.empty() && place.appear_s < std::exchange(free_from_s[place.name], place.vanish_s)) {
        field.reject(
            fmt::format("'{}' is still there; rename it, or have it appear after the other vanishes", place.name));
      }
      scenario.placements.push_back(std::move(place));
    }
  }
}

}  // namespace sensebench
