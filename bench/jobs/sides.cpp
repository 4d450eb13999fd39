#include "bench/jobs/sides.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Each way to have this sense, or the one way to do without it.
std::vector<std::optional<SensorSpec>> ways_to(Sense sense, const std::vector<SensorSpec>& sensors) {
  std::vector<std::optional<SensorSpec>> ways;
  for (const SensorSpec& sensor : sensors) {
    if (sensor.sense == sense && sensor.factory.claim != Claim::kYardstick) ways.emplace_back(sensor);
  }
  const auto first = std::ranges::find(sensors, sense, &SensorSpec::sense);
  if (ways.empty() && first != sensors.end())
    throw Error(fmt::format("{} is a yardstick, and gives no percepts to act on; name a strategy", first->strategy));
  if (ways.empty()) ways.emplace_back();
  return ways;
}

RowKey key_of_senses(const play::Senses& senses, bool sight_named, bool hearing_named) {
  const auto& [sight, hearing] = senses;
  RowKey key{.schedule = sight ? sight->schedule : "every-tick"};
  if (sight && hearing && sight_named == hearing_named) {
    key.sense = "both";
    const bool both_reference = sight->strategy == "reference" && hearing->strategy == "reference";
    key.strategy = both_reference ? "reference" : sight->strategy + "+" + hearing->strategy;
  } else {
    const SensorSpec& named = !hearing || (sight && sight_named) ? *sight : *hearing;
    key.sense = name_of(named.sense);
    key.strategy = named.strategy;
  }
  return key;
}

}  // namespace

std::vector<Side> choose_sides(const Scenario& scenario, const Selection& flags, bool with_reference) {
  Selection chosen = flags;
  if (chosen.sight.empty()) chosen.sight = scenario.selection.sight;
  if (chosen.hearing.empty()) chosen.hearing = scenario.selection.hearing;
  const bool sight_named = !chosen.sight.empty();
  const bool hearing_named = !chosen.hearing.empty();
  const play::Senses by_rule = play::reference_senses(scenario);
  if (!sight_named && by_rule.sight) chosen.sight = listed_strategies(Sense::kSight, Listing::kBest);
  if (!hearing_named && by_rule.hearing) chosen.hearing = listed_strategies(Sense::kHearing, Listing::kBest);
  const std::vector<SensorSpec> sensors = choose_sensors(scenario, chosen);

  std::vector<Side> sides;
  for (const std::optional<SensorSpec>& sight : ways_to(Sense::kSight, sensors)) {
    for (const std::optional<SensorSpec>& hearing : ways_to(Sense::kHearing, sensors))
      sides.push_back({.key = key_of_senses({sight, hearing}, sight_named, hearing_named), .senses = {sight, hearing}});
  }
  if (!with_reference) return sides;

  Side reference{.key = {.sense = sides.front().key.sense, .strategy = "reference", .schedule = "every-tick"},
                 .is_reference = true};
  if (sides.front().senses.sight) reference.senses.sight = by_rule.sight;
  if (sides.front().senses.hearing) reference.senses.hearing = by_rule.hearing;
  std::erase_if(sides, [&](const Side& side) { return side.key == reference.key; });
  sides.push_back(reference);
  return sides;
}

}  // namespace sensebench
