#include "bench/catalog/entrants.hpp"

#include <algorithm>

#include "bench/input/names.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

const std::vector<Spelling>& list_for(const Selection& selection, Sense sense) {
  return sense == Sense::kSight ? selection.sight : selection.hearing;
}

bool names_strategies(const Selection& selection) {
  const auto names = [](const Spelling& spelling) { return lower_case(spelling.text) != "none"; };
  return std::ranges::any_of(selection.sight, names) || std::ranges::any_of(selection.hearing, names);
}

std::vector<Spelling> listed(Sense sense, Listing widest) {
  std::vector<Spelling> spellings;
  for (const StrategyEntry& entry : strategy_registry()) {
    if (entry.sense == sense && entry.listing <= widest) spellings.push_back(Spelling::parse(entry.name, "built in"));
  }
  return spellings;
}

std::vector<Spelling> strategies_for(Sense sense, const Scenario& scenario, const Selection& flags, Listing fallback) {
  for (const Selection* selection : {&flags, &scenario.selection}) {
    if (list_for(*selection, sense).empty() && !names_strategies(*selection)) continue;
    std::vector<Spelling> chosen;
    for (const Spelling& given : list_for(*selection, sense)) {
      if (lower_case(given.text) == "none") continue;
      for (const Spelling& one : lower_case(given.text) == "all" ? listed(sense, Listing::kAll) : std::vector{given}) {
        if (std::ranges::count(chosen, one.text, &Spelling::text) == 0) chosen.push_back(one);
      }
    }
    return chosen;
  }
  const bool anyone_has_it = std::ranges::any_of(scenario.kinds, [&](const KindSpec& spec) {
    return (sense == Sense::kSight ? spec.kind.sight.senses : spec.kind.hearing.senses) != 0;
  });
  return anyone_has_it ? listed(sense, fallback) : std::vector<Spelling>{};
}

}  // namespace

std::vector<Entrant> choose_entrants(const Scenario& scenario, const Selection& flags, Listing fallback) {
  std::vector<std::pair<std::string, ScheduleMaker>> schedules;
  for (const Spelling& given : flags.schedules.empty() ? scenario.selection.schedules : flags.schedules) {
    std::vector<Spelling> spellings{given};
    if (lower_case(given.text) == "all") {
      spellings.clear();
      for (const ScheduleEntry& entry : schedule_registry())
        spellings.push_back(Spelling::parse(entry.name, "built in"));
    }
    for (const Spelling& one : spellings) {
      if (std::ranges::any_of(schedules, [&](const auto& known) { return known.first == one.text; })) continue;
      schedules.emplace_back(one.text, schedule_for(one, scenario.reaction));
    }
  }

  std::vector<Entrant> entrants;
  for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
    for (const Spelling& strategy : strategies_for(sense, scenario, flags, fallback)) {
      const Entrant entrant{.sense = sense, .strategy = strategy.text, .recipe = recipe_for(sense, strategy)};
      if (sense == Sense::kHearing || schedules.empty()) {
        entrants.push_back(entrant);
        continue;
      }
      for (const auto& [text, make] : schedules) entrants.push_back({sense, strategy.text, text, entrant.recipe, make});
    }
  }
  if (entrants.empty()) throw Error("no strategy is left to run; name one after --sight or --hearing");
  return entrants;
}

}  // namespace sensebench
