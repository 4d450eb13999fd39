#include "bench/sensors/sensor_spec.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "bench/sensors/library_sensor.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

const std::vector<Spec>& list_for(const Selection& selection, Sense sense) {
  return sense == Sense::kSight ? selection.sight : selection.hearing;
}

bool spells_none(const Spec& spec) { return lower_case(spec.text) == "none"; }

/// `given` without repeats, and with `all` in place of that word.
std::vector<Spec> spelled_out(const std::vector<Spec>& given, const std::vector<Spec>& all) {
  std::vector<Spec> chosen;
  for (const Spec& each : given) {
    for (const Spec& one : lower_case(each.text) == "all" ? all : std::vector{each}) {
      if (std::ranges::count(chosen, one.text, &Spec::text) == 0) chosen.push_back(one);
    }
  }
  return chosen;
}

std::vector<Spec> strategies_for(Sense sense, const Scenario& scenario, const Selection& flags, Listing fallback) {
  for (const Selection* selection : {&flags, &scenario.selection}) {
    if (list_for(*selection, sense).empty() && !names_strategies(*selection)) continue;
    std::vector<Spec> chosen = spelled_out(list_for(*selection, sense), listed_strategies(sense, Listing::kAll));
    std::erase_if(chosen, spells_none);
    return chosen;
  }
  return some_kind_has(sense, scenario) ? listed_strategies(sense, fallback) : std::vector<Spec>{};
}

std::vector<std::pair<std::string, ScheduleFactory>> schedules_for(const Scenario& scenario, const Selection& flags) {
  std::vector<Spec> all;
  for (const ScheduleEntry& entry : schedule_registry()) all.push_back(Spec::parse(entry.name, "built in"));
  std::vector<std::pair<std::string, ScheduleFactory>> schedules;
  for (const Spec& one : spelled_out(flags.schedules.empty() ? scenario.selection.schedules : flags.schedules, all))
    schedules.emplace_back(one.text, schedule_for(one, scenario.reaction));
  return schedules;
}

/// Plug-ins in two folders outside the project may have one name.
std::string unused_label(const Spec& strategy, Sense sense, const std::vector<SensorSpec>& earlier) {
  if (!plugin::is_path(strategy.name)) return strategy.text;
  const std::string plain = plugin::label_of(strategy.text);
  std::string label = plain;
  const auto has_it = [&](const SensorSpec& sensor) { return sensor.sense == sense && sensor.strategy == label; };
  for (int number = 2; std::ranges::any_of(earlier, has_it); ++number) label = plugin::numbered(plain, number);
  plugin::remember_spec(label, strategy.text);
  return label;
}

}  // namespace

bool names_strategies(const Selection& selection) {
  return !std::ranges::all_of(selection.sight, spells_none) || !std::ranges::all_of(selection.hearing, spells_none);
}

bool some_kind_has(Sense sense, const Scenario& scenario) {
  return std::ranges::any_of(scenario.kinds, [&](const KindSpec& spec) {
    return (sense == Sense::kSight ? spec.kind.sight.senses : spec.kind.hearing.senses) != 0;
  });
}

std::vector<Spec> listed_strategies(Sense sense, Listing widest) {
  std::vector<Spec> specs;
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense == sense && entry.listing <= widest) specs.push_back(Spec::parse(entry.name, "built in"));
  }
  return specs;
}

std::vector<SensorSpec> choose_sensors(const Scenario& scenario, const Selection& flags, Listing fallback) {
  const auto schedules = schedules_for(scenario, flags);
  std::vector<SensorSpec> sensors;
  for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
    for (const Spec& strategy : strategies_for(sense, scenario, flags, fallback)) {
      SensorSpec sensor{.sense = sense,
                        .strategy = unused_label(strategy, sense, sensors),
                        .factory = factory_for(sense, strategy),
                        .spec = strategy.text};
      const bool is_library = lower_case(strategy.name) == kLibraryStrategy;
      if (is_library) sensor = library_sensor(sense, scenario);
      if (sense == Sense::kHearing || schedules.empty() || is_library) {
        sensors.push_back(sensor);
        continue;
      }
      for (const auto& schedule : schedules) {
        std::tie(sensor.schedule, sensor.schedule_factory) = schedule;
        sensors.push_back(sensor);
      }
    }
  }
  if (sensors.empty()) throw Error("no strategy is left to run; name one after --sight or --hearing");
  return sensors;
}

}  // namespace sensebench
