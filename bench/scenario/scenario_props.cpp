#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/scenario/scenario_parts.hpp"
#include "bench/text/limits.hpp"

namespace sensebench {
namespace {

void read_blocker_shape(const Field& field, Fields& table, Blocker& blocker) {
  const auto box = table["box"];
  const auto sphere = table["sphere"];
  const auto capsule = table["capsule"];
  if ((box ? 1 : 0) + (sphere ? 1 : 0) + (capsule ? 1 : 0) != 1)
    field.reject("give it one shape: box = [X, Y, Z], sphere = DIAMETER or capsule = [DIAMETER, HEIGHT]");
  const auto lengths = [](const Field& key, std::size_t count, std::string_view form) {
    std::vector<float> metres;
    if (key.list().size() != count) key.reject(fmt::format("it must be {}", form));
    for (const Field& item : key.list()) metres.push_back(narrow(item.number(kMetres)));
    return metres;
  };
  if (box) {
    const std::vector<float> size = lengths(*box, 3, "its full size, like [8, 3, 2.5]; `at` is its centre");
    blocker.size = {size[0], size[1], size[2]};
  } else if (sphere) {
    blocker.shape = Blocker::Shape::kSphere;
    blocker.size = Vec3{1, 1, 1} * lengths(*sphere, 1, "its diameter")[0];
  } else {
    const std::vector<float> size = lengths(*capsule, 2, "[DIAMETER, HEIGHT]");
    if (size[1] < size[0]) capsule->reject("its height includes both caps, so it must be at least the diameter");
    blocker.shape = Blocker::Shape::kCapsule;
    blocker.size = {size[0], size[1], size[0]};
  }
}

/// One table may stand for `count` blockers, each `step` further on than the last.
void read_blockers(const Field& field, std::vector<BlockerSpec>& blockers, std::size_t& points) {
  Fields table(field);
  BlockerSpec spec;
  spec.name = read_name(table);
  read_itinerary(table, spec, read_free_point);
  table.read("see_through", spec.blocker.see_through_m, Range::from(0, kMetres.high));
  table.read("yaw", spec.yaw_deg, Range::from(-360, 360));
  table.read("turn", spec.turn_deg_per_s, Range::from(-1e5, 1e5));
  std::uint32_t count = 1;
  Vec3 step;
  table.read("count", count, Range::from(1, kMaxAgents));
  table.read("step", step);
  for (const char* shape : {"box", "sphere", "capsule"})
    table[shape];  // A typo is the better message, if there is one.
  table.finish();
  read_blocker_shape(field, table, spec.blocker);
  if (spec.route.empty()) field.reject("give its centre with `at`, or a `route`");
  if (const auto speed = table["speed"]; speed && spec.route.size() < 2)
    speed->reject_as_unused("it stands still, so give it a `route`");
  if (table["step"] && !table["count"]) table.require("step").reject("there is only one blocker, so add `count`");
  points += count * spec.route.size();
  if (blockers.size() + count > kMaxAgents || points > kMaxPlacedPoints)
    field.reject(fmt::format("there may be {} blockers, with {} points on their routes; lower count", kMaxAgents,
                             kMaxPlacedPoints));

  for (std::uint32_t i = 0; i < count; ++i) {
    BlockerSpec& copy = blockers.emplace_back(spec);
    if (spec.name.empty()) {
      copy.name = fmt::format("blocker-{}", blockers.size());
    } else if (count > 1) {
      copy.name = fmt::format("{}-{}", spec.name, i + 1);
    }
    for (Vec3& point : copy.route) point = narrow(widen(point) + widen(step) * i);
    if (!within_coordinate_limit(widen(copy.route.front())))
      field.reject("its copies reach over 1,000 km from the origin; lower count or step");
  }
}

SoundSpec read_sound(const Field& field, const Scenario& scenario) {
  Fields table(field);
  SoundSpec sound{.name = read_name(table)};
  if (sound.name.empty()) sound.name = fmt::format("sound-{}", scenario.sounds.size() + 1);
  if (const auto layer = table["layer"]) sound.kind = *scenario.kind_on_layer(layer->text());
  for (const Field& time : table.list("times")) sound.times_s.push_back(time.number(kSeconds));
  std::ranges::sort(sound.times_s);
  table.read("every", sound.every_s, Range::above(0, 1e6));
  if (const auto at = table["at"]) sound.at = read_free_point(*at);
  table.read("range", sound.range_m, kMetres);
  table.finish();
  table.require("at");
  table.require("range");
  if (sound.times_s.empty() == (sound.every_s == 0))
    field.reject("say when it is made, with either `times` or `every`");
  return sound;
}

}  // namespace

void read_prop_keys(Fields& top, Scenario& scenario) {
  std::set<std::string> names;
  for (const Placement& place : scenario.placements) names.insert(place.name);
  const auto claim = [&](const Field& field, const std::string& name) {
    if (!names.insert(name).second)
      field.reject(fmt::format("an agent, a blocker or a sound is already called '{}'; rename one of them", name));
  };

  std::size_t points = 0;
  for (const Field& field : top.list("blockers")) {
    const std::size_t first = scenario.blockers.size();
    read_blockers(field, scenario.blockers, points);
    for (std::size_t i = first; i < scenario.blockers.size(); ++i) claim(field, scenario.blockers[i].name);
  }
  for (const Field& field : top.list("sounds")) {
    scenario.sounds.push_back(read_sound(field, scenario));
    claim(field, scenario.sounds.back().name);
  }
}

}  // namespace sensebench
