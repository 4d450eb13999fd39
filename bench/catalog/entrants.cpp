#include "bench/catalog/entrants.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "bench/catalog/plugin/label.hpp"
#include "bench/catalog/plugin/recipe.hpp"
#include "bench/input/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

const std::vector<Spelling>& list_for(const Selection& selection, Sense sense) {
  return sense == Sense::kSight ? selection.sight : selection.hearing;
}

bool spells_none(const Spelling& spelling) { return lower_case(spelling.text) == "none"; }

/// `given` without repeats, and with `all` in place of that word.
std::vector<Spelling> spelled_out(const std::vector<Spelling>& given, const std::vector<Spelling>& all) {
  std::vector<Spelling> chosen;
  for (const Spelling& each : given) {
    for (const Spelling& one : lower_case(each.text) == "all" ? all : std::vector{each}) {
      if (std::ranges::count(chosen, one.text, &Spelling::text) == 0) chosen.push_back(one);
    }
  }
  return chosen;
}

std::vector<Spelling> strategies_for(Sense sense, const Scenario& scenario, const Selection& flags, Listing fallback) {
  for (const Selection* selection : {&flags, &scenario.selection}) {
    if (list_for(*selection, sense).empty() && !names_strategies(*selection)) continue;
    std::vector<Spelling> chosen = spelled_out(list_for(*selection, sense), listed_strategies(sense, Listing::kAll));
    std::erase_if(chosen, spells_none);
    return chosen;
  }
  return some_kind_has(sense, scenario) ? listed_strategies(sense, fallback) : std::vector<Spelling>{};
}

std::vector<std::pair<std::string, ScheduleMaker>> schedules_for(const Scenario& scenario, const Selection& flags) {
  std::vector<Spelling> all;
  for (const ScheduleEntry& entry : schedule_registry()) all.push_back(Spelling::parse(entry.name, "built in"));
  std::vector<std::pair<std::string, ScheduleMaker>> schedules;
  for (const Spelling& one : spelled_out(flags.schedules.empty() ? scenario.selection.schedules : flags.schedules, all))
    schedules.emplace_back(one.text, schedule_for(one, scenario.reaction));
  return schedules;
}

/// Plug-ins in two folders outside the project may have one name.
std::string unused_label(const Spelling& strategy, Sense sense, const std::vector<Entrant>& earlier) {
  if (!plugin::is_path(strategy.name)) return strategy.text;
  const std::string plain = plugin::label_of(strategy.text);
  std::string label = plain;
  const auto has_it = [&](const Entrant& entrant) { return entrant.sense == sense && entrant.strategy == label; };
  for (int number = 2; std::ranges::any_of(earlier, has_it); ++number) label = plugin::numbered(plain, number);
  plugin::remember_spelling(label, strategy.text);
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

std::vector<Spelling> listed_strategies(Sense sense, Listing widest) {
  std::vector<Spelling> spellings;
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense == sense && entry.listing <= widest) spellings.push_back(Spelling::parse(entry.name, "built in"));
  }
  return spellings;
}

std::vector<Entrant> choose_entrants(const Scenario& scenario, const Selection& flags, Listing fallback) {
  const auto schedules = schedules_for(scenario, flags);
  std::vector<Entrant> entrants;
  for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
    for (const Spelling& strategy : strategies_for(sense, scenario, flags, fallback)) {
      Entrant entrant{.sense = sense,
                      .strategy = unused_label(strategy, sense, entrants),
                      .recipe = recipe_for(sense, strategy),
                      .spelling = strategy.text};
      if (sense == Sense::kHearing || schedules.empty()) {
        entrants.push_back(entrant);
        continue;
      }
      for (const auto& schedule : schedules) {
        std::tie(entrant.schedule, entrant.make_schedule) = schedule;
        entrants.push_back(entrant);
      }
    }
  }
  if (entrants.empty()) throw Error("no strategy is left to run; name one after --sight or --hearing");
  return entrants;
}

}  // namespace sensebench
