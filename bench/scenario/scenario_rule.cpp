#include <algorithm>

#include <fmt/format.h>

#include "bench/scenario/scenario_parts.hpp"
#include "bench/text/names.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kMostZones = 64;
constexpr std::size_t kMostAimPoints = 256;
constexpr std::size_t kMostKinds = 64;  // A kind is on one layer, and a LayerMask has this many bits.

/// The names of the layers, in the order of their bits.
using Layers = std::vector<std::string>;

LayerMask read_layers(const Field& field, const Layers& layers) {
  LayerMask mask = 0;
  for (const std::size_t layer : field.choices(layers)) mask |= LayerMask{1} << layer;
  return mask;
}

Zone read_zone(const Field& field) {
  Fields table(field);
  Zone zone;
  table.read("range", zone.range_m, kMetres);
  table.read("angle", zone.angle_deg, Range::above(0, 360));
  if (const auto grade = table["grade"]) {
    zone.grade = grade->choice({"alert", "suspicious"}) == 0 ? Grade::kAlert : Grade::kSuspicious;
  }
  if (const auto shape = table["shape"]) zone.shape = static_cast<Shape>(shape->choice({"cone", "wedge"}));
  if (const auto height = table["height"]) {
    if (zone.shape != Shape::kWedge) height->reject("only a wedge has a height, so add shape = \"wedge\"");
    zone.height_m = narrow(height->number(kMetres));
  }
  if (const auto vertical = table["vertical_angle"]) {
    if (zone.shape != Shape::kCone) vertical->reject("only a cone has a vertical angle; a wedge has a `height`");
    zone.vertical_deg = narrow(vertical->number(Range::above(0, 180)));
  }
  const auto read_keep = [&](const std::string& bound, float own, Range range, float& keep) {
    table.read("keep_" + bound, keep, range);
    if (keep > 0 && keep < own) {
      table.require("keep_" + bound)
          .reject(fmt::format("sight is lost no sooner than it is gained, so it must be at least the zone's {}, {}",
                              bound, own));
    }
  };
  read_keep("range", zone.range_m, kMetres, zone.keep_range_m);
  read_keep("angle", zone.angle_deg, Range::above(0, 360), zone.keep_angle_deg);
  table.read("through_walls", zone.through_walls);
  table.finish();
  return zone;
}

AimPoint read_aim_point(const Field& point, const Field& list) {
  if (point.is(Setting::Type::kText) && lower_case(point.text()) == "eye") return {.at_eye = true};
  if (!point.is(Setting::Type::kList)) list.reject(R"(it must be a list of points, like [[0, 1.2, 0], "eye"])");
  return {.offset = point.vec3()};
}

void read_count_walls(Fields& table, Walls& walls) {
  if (const auto count = table["count_walls"]) walls.counts_groups = count->choice({"hits", "groups"}) == 1;
}

/// `sight = false` takes the sense away, and `true` leaves it as it is.
bool read_as_switch(const Field& field, LayerMask& senses) {
  if (!field.is(Setting::Type::kSwitch)) {
    if (senses == 0) senses = kAllLayers;
    return false;
  }
  senses = field.flag() ? (senses == 0 ? kAllLayers : senses) : 0;
  return true;
}

void read_sight(const Field& field, const Layers& layers, KindSpec& spec) {
  SightRule& sight = spec.kind.sight;
  if (read_as_switch(field, sight.senses)) return;
  Fields table(field);
  table.read("eye_height", sight.eye_height_m, Range::from(0, 1000));
  const auto points = table["aim_points"];
  if (points) {
    sight.aim_points.clear();
    for (const Field& point : points->list()) sight.aim_points.push_back(read_aim_point(point, *points));
    if (sight.aim_points.empty() || sight.aim_points.size() > kMostAimPoints) {
      points->reject(fmt::format("give from 1 to {} points", kMostAimPoints));
    }
  }
  table.read("min_points", sight.min_points, Range::from(1, kMostAimPoints));
  if (sight.min_points > sight.aim_points.size()) {
    table["min_points"]
        .value_or(points.value_or(field))
        .reject(fmt::format("min_points is {} and there are only {} aim_points, so nothing could be seen",
                            sight.min_points, sight.aim_points.size()));
  }
  table.read("dark_factor", sight.dark_factor, kShare);
  if (const auto zones = table["zones"]) {
    sight.zones.clear();
    for (const Field& zone : zones->list()) sight.zones.push_back(read_zone(zone));
    if (sight.zones.empty() || sight.zones.size() > kMostZones) {
      zones->reject(fmt::format("give from 1 to {} zones, or set sight = false", kMostZones));
    }
  }
  if (const auto senses = table["senses"]) sight.senses = read_layers(*senses, layers);
  if (const auto bodies = table["bodies"]) sight.bodies = read_layers(*bodies, layers);
  if (const auto blocked_by = table["blocked_by"]) spec.blocked_by = blocked_by->texts();
  read_count_walls(table, sight.walls);
  table.finish();
}

/// `noises` is null for a kind's own table: how loud a target is does not depend on who listens.
void read_hearing(const Field& field, const Layers& layers, HearingRule& hearing, Noises* noises) {
  if (read_as_switch(field, hearing.senses)) return;
  Fields table(field);
  table.read("direct", hearing.direct);
  table.read("round_corners", hearing.round_corners);
  if (const auto key = table[table["round_corners"] ? "round_corners" : "direct"];
      key && !hearing.direct && !hearing.round_corners) {
    key->reject("with direct and round_corners both off, a sound has no way at all; allow one, or set hearing = false");
  }
  table.read("through_walls", hearing.walls.ordinary_share, kShare);
  table.read("max_walls", hearing.walls.most, Range::from(1, 1e6));
  read_count_walls(table, hearing.walls);
  table.read("acuity", hearing.acuity, Range::above(0, 1000));
  table.read("max_range", hearing.max_range_m, kMetres);
  table.read("alert_share", hearing.alert_share, kShare);
  if (const auto senses = table["senses"]) hearing.senses = read_layers(*senses, layers);
  if (noises != nullptr) {
    table.read("interval", noises->interval_s, kSeconds);
    if (const auto by_gait = table["ranges"]) {
      Fields ranges(*by_gait);
      std::size_t gait = 0;
      for (const std::string& name : gait_names()) ranges.read(name, noises->ranges_m[gait++], Range::from(0, 1e5));
      ranges.finish();
    }
  }
  table.finish();
}

std::string layer_name(const Setting* table, const std::string& kind) {
  const Setting* layer = table != nullptr ? table->find("layer") : nullptr;
  return lower_case(layer != nullptr ? Field(*layer, fmt::format("kinds.{}.layer", kind)).text() : kind);
}

}  // namespace

Role read_role(const Field& field) { return static_cast<Role>(field.choice(role_names())); }

void read_rule_keys(Fields& top, Scenario& scenario) {
  const auto kinds = top["kinds"];
  std::vector<std::string> names{"guard", "player"};
  for (const Field& kind : kinds ? Fields(*kinds).all() : std::vector<Field>{}) {
    if (!index_of_name(kind.setting().key, names)) names.push_back(kind.setting().key);
  }
  if (names.size() > kMostKinds) kinds->reject(fmt::format("there may be {} kinds at most", kMostKinds));
  const auto table_of = [&](const std::string& name) { return kinds ? kinds->setting().find(name) : nullptr; };

  Layers layers;
  for (const std::string& name : names) {
    const std::string layer = layer_name(table_of(name), name);
    if (std::ranges::count(layers, layer) == 0) layers.push_back(layer);
  }

  // A sound may bring a layer of its own, which gets a kind of that name.
  const std::size_t agent_kinds = names.size();
  for (const Field& sound : top.list("sounds")) {
    const auto layer = Fields(sound)["layer"];
    if (layer && layer->text().empty()) layer->reject("name a layer, or leave this out");
    if (!layer || index_of_name(layer->text(), layers) || index_of_name(layer->text(), names)) continue;
    if (names.size() == kMostKinds) layer->reject(fmt::format("there may be {} kinds and layers at most", kMostKinds));
    names.push_back(layer->text());
    layers.push_back(lower_case(layer->text()));
  }

  KindSpec base;
  read_count_walls(top, base.kind.sight.walls);
  read_count_walls(top, base.kind.hearing.walls);
  if (const auto sight = top["sight"]) read_sight(*sight, layers, base);
  if (const auto hearing = top["hearing"]) read_hearing(*hearing, layers, base.kind.hearing, &scenario.noises);

  std::array<double, 2> shares{};  // Of the observers, and of the targets.
  for (const std::string& name : names) {
    KindSpec& spec = scenario.kinds.emplace_back(base);
    spec.kind.name = name;
    spec.layer = layer_name(table_of(name), name);
    spec.kind.layer = LayerMask{1} << (std::ranges::find(layers, spec.layer) - layers.begin());
    if (scenario.kinds.size() - 1 == kPlayerKind || scenario.kinds.size() > agent_kinds) spec.role = Role::kTarget;
    if (table_of(name) == nullptr) continue;

    Fields table(Field(*table_of(name), "kinds." + name));
    table["layer"];  // Read above; asking makes it a known key.
    if (const auto role = table["role"]) spec.role = read_role(*role);
    if (const auto share = table["share"]) {
      spec.share = share->number(kShare);
      double& total = shares[observes(spec.role) ? 0 : 1];
      total += spec.share;
      if (total > 1 + 1e-9) share->reject("the kinds' shares of the crowd add up to more than 1");
    }
    if (const auto sight = table["sight"]) read_sight(*sight, layers, spec);
    if (const auto hearing = table["hearing"]) read_hearing(*hearing, layers, spec.kind.hearing, nullptr);
    table.finish();
  }
}

}  // namespace sensebench
