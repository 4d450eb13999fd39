#include "bench/fit/fitted_settings.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sensebench::fit {
namespace {

constexpr const char* kOrigin = "the fit";

/// Builds a table a key at a time.
class Table {
 public:
  void add(const std::string& key, Setting value) {
    value.key = key;
    table_.items.push_back(std::move(value));
  }
  /// To the digits that it was fitted to, which a float does not hold exactly.
  void add(const std::string& key, float value) { add(key, number(value)); }
  void add(const std::string& key, bool value) {
    add(key, Setting{.type = Setting::Type::kSwitch, .origin = kOrigin, .number = value ? 1.0 : 0.0});
  }
  void add_text(const std::string& key, std::string_view text) {
    add(key, Setting::of_text(std::string(text), kOrigin));
  }
  const Setting& done() const { return table_; }

  static Setting number(float value) { return Setting::of_number(std::round(widen(value) * 1e4) / 1e4, kOrigin); }
  static Setting list(std::vector<Setting> items) {
    return {.type = Setting::Type::kList, .origin = kOrigin, .items = std::move(items)};
  }
  static Setting texts(const std::set<std::string>& names) {
    Setting texts = list({});
    for (const std::string& name : names) texts.items.push_back(Setting::of_text(name, kOrigin));
    return texts;
  }

 private:
  Setting table_{.origin = kOrigin};
};

Setting zone_table(const Zone& zone, bool grades) {
  Table table;
  table.add("range", zone.range_m);
  table.add("angle", zone.angle_deg);
  if (zone.vertical_deg) table.add("vertical_angle", *zone.vertical_deg);
  if (zone.shape == Shape::kWedge) {
    table.add_text("shape", "wedge");
    table.add("height", zone.height_m);
  }
  if (zone.keep_range_m > zone.range_m) table.add("keep_range", zone.keep_range_m);
  if (zone.keep_angle_deg > zone.angle_deg) table.add("keep_angle", zone.keep_angle_deg);
  if (zone.through_walls) table.add("through_walls", true);
  if (grades || zone.grade != Grade::kAlert) table.add_text("grade", name_of(zone.grade));
  return table.done();
}

class RuleWriter {
 public:
  RuleWriter(const Scenario& scenario, const World& world) : scenario_(scenario), world_(world) {}

  Setting sight(const SenseFit& fit, bool lists_walls) const {
    const SightRule& rule = fit.rule.sight;
    Table table;
    table.add("eye_height", rule.eye_height_m);
    Setting points = Table::list({});
    for (const auto& [offset, at_eye] : rule.aim_points) {
      points.items.push_back(
          at_eye ? Setting::of_text("eye", kOrigin)
                 : Table::list({Table::number(offset.x), Table::number(offset.y), Table::number(offset.z)}));
    }
    table.add("aim_points", points);
    table.add("min_points", static_cast<float>(rule.min_points));
    table.add("dark_factor", rule.dark_factor);
    Setting zones = Table::list({});
    for (const Zone& zone : rule.zones) zones.items.push_back(zone_table(zone, fit.grades));
    table.add("zones", zones);
    table.add("bodies", layers(rule.bodies));
    add_shared_keys(table, rule.senses, rule.walls);
    if (!lists_walls) return table.done();
    std::set<std::string> walls;
    for (std::size_t group = 0; group < rule.walls.shares.size(); ++group) {
      if (rule.walls.shares[group] == 0) walls.insert(world_.level().groups[group].name);
    }
    table.add("blocked_by", Table::texts(walls));
    return table.done();
  }

  Setting hearing(const SenseFit& fit) const {
    const HearingRule& rule = fit.rule.hearing;
    Table table;
    table.add("direct", rule.direct);
    table.add("round_corners", rule.round_corners);
    table.add("through_walls", rule.walls.ordinary_share);
    if (rule.walls.most != Walls::kAll) table.add("max_walls", static_cast<float>(rule.walls.most));
    table.add("acuity", rule.acuity);
    if (std::isfinite(rule.max_range_m)) table.add("max_range", rule.max_range_m);
    table.add("alert_share", rule.alert_share);
    add_shared_keys(table, rule.senses, rule.walls);
    return table.done();
  }

 private:
  Setting layers(LayerMask mask) const {
    std::set<std::string> names;
    for (const KindSpec& spec : scenario_.kinds) {
      if ((spec.kind.layer & mask) != 0) names.insert(spec.layer);
    }
    return Table::texts(names);
  }

  void add_shared_keys(Table& table, LayerMask senses, const Walls& walls) const {
    if (senses != kAllLayers) table.add("senses", layers(senses));
    if (walls.counts_groups) table.add_text("count_walls", "groups");
  }

  const Scenario& scenario_;
  const World& world_;
};

/// The keys of a sense that a fit replaces, even by leaving them out.
void erase_rule(Setting* sense) {
  if (sense == nullptr) return;
  for (const char* key : {"senses", "count_walls", "max_walls", "max_range"}) sense->erase(key);
}

/// Groups that every kind sees through are `glass`. Returns whether that says all that there is to say of the walls.
bool add_glass(Setting& settings, const Scenario& scenario, std::span<const SenseFit> fits) {
  std::optional<std::set<std::string>> glass;
  for (const SenseFit& fit : fits) {
    if (fit.sense != Sense::kSight || !fit.perceives) continue;
    const std::set<std::string> own(fit.rule.seen_through.begin(), fit.rule.seen_through.end());
    const bool has_own_walls = scenario.kinds[fit.kind].blocked_by && !own.empty();
    if (!fit.rule.stopped_by.empty() || has_own_walls || glass.value_or(own) != own) return false;
    glass = own;
  }
  if (!glass || glass->empty()) return true;
  glass->insert(scenario.level.glass.begin(), scenario.level.glass.end());
  settings.set("glass", Table::texts(*glass));
  return true;
}

Setting& table_in(Setting& parent, const std::string& key) {
  if (Setting* found = parent.find(key)) return *found;
  return parent.items.emplace_back(Setting{.origin = kOrigin, .key = key});
}

}  // namespace

Setting fitted_settings(Setting settings, const Scenario& scenario, const World& world,
                        std::span<const SenseFit> fits) {
  const RuleWriter writer(scenario, world);
  const bool glass_says_all = add_glass(settings, scenario, fits);
  const bool is_lone_kind =
      std::ranges::all_of(fits, [&](const SenseFit& fit) { return fit.kind == fits.front().kind; });
  double lag_s = 0;
  float position_age_s = 0;
  for (const SenseFit& fit : fits) {
    if (!fit.perceives) continue;
    lag_s = std::max(lag_s, fit.lag_s);
    if (!fit.rule.observer_is_aged) position_age_s = std::max(position_age_s, fit.rule.age_s);
    const std::string sense(name_of(fit.sense));
    const bool changes_walls = !fit.rule.seen_through.empty() || !fit.rule.stopped_by.empty();
    const Setting rule =
        fit.sense == Sense::kSight ? writer.sight(fit, changes_walls && !glass_says_all) : writer.hearing(fit);

    Setting* kinds = settings.find("kinds");
    Setting* own = kinds != nullptr ? kinds->find(scenario.kinds[fit.kind].kind.name) : nullptr;
    const bool has_own_rule = own != nullptr && (own->find("sight") != nullptr || own->find("hearing") != nullptr);
    erase_rule(settings.find(sense));
    Setting& owner = is_lone_kind && !has_own_rule
                         ? settings
                         : table_in(table_in(settings, "kinds"), scenario.kinds[fit.kind].kind.name);
    erase_rule(owner.find(sense));
    table_in(owner, sense).overlay(rule);

    // Hearing alone may find the height of the ears. And targets are taken to be as tall as the first kind.
    const Setting eye_height = Table::number(fit.rule.sight.eye_height_m);
    if (fit.rule.sight.eye_height_m == scenario.kinds[fit.kind].kind.sight.eye_height_m) continue;
    table_in(owner, "sight").set("eye_height", eye_height);
    if (fit.kind == fits.front().kind && !has_own_rule) settings.set("sight.eye_height", eye_height);
  }
  if (position_age_s > 0 || scenario.trace->position_age_s > 0)
    settings.set("trace.position_age", Table::number(position_age_s));
  settings.set("trace.lag", Setting::of_number(std::ceil(lag_s * 100) / 100, kOrigin));
  return settings;
}

}  // namespace sensebench::fit
