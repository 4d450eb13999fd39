#include "bench/jobs/budget.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/draw/figures.hpp"
#include "bench/jobs/capacity.hpp"
#include "bench/jobs/cases.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/jobs/tuning.hpp"
#include "bench/report/terminal/budget_report.hpp"
#include "bench/results/provenance.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/names.hpp"
#include "bench/trace/trace.hpp"
#include "bench/trace/trace_survey.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// Five seconds at 60 Hz: a second, which is enough to time a strategy, is too short for slow reactions to show.
constexpr double kBudgetTicks = 300;
constexpr double kSearchTicks = 120;
constexpr double kCapacitySeconds = 220;

std::vector<Spec> built_in_specs(const std::string& list) {
  std::vector<Spec> specs;
  for (const std::string& text : split(list, ',')) specs.push_back(Spec::parse(text, "built in"));
  return specs;
}

/// A frame budget rests on enough ticks, by more repetitions if need be.
Scenario with_enough_ticks(Scenario scenario, Monitor& monitor) {
  if (!scenario.frame_ms) return scenario;
  const std::uint32_t warm =
      std::max((scenario.trace ? survey_trace(scenario, monitor).ticks : scenario.ticks) - 1, 1U);
  scenario.repetitions = std::max(scenario.repetitions, (kTicksForAP99 + warm - 1) / warm);
  return scenario;
}

Results check_budgets(std::vector<Case> cases, const Selection& selection, const ResultFolder& folder,
                      Console& console) {
  for (Case& each : cases) {
    set_default(each, "ticks", each.settings.find("frame_ms") != nullptr ? kTicksForAP99 + 1 : kBudgetTicks);
  }
  const ComparisonOptions options{
      .selection = selection, .fallback = Listing::kBest, .after_judging = draw_figures_with_episodes};
  BudgetCheck budgets(shell_word(folder.path().string()), provenance().cpu);
  Results results = run_cases(cases, [&](const Scenario& given, CaseResult& result, Findings& findings) {
    const Scenario scenario = with_enough_ticks(given, console);
    result.comparisons = compare_strategies(result.name, scenario, options, findings, console);
    for (Comparison& comparison : result.comparisons) budgets.check(comparison, scenario, findings);
  });
  print_reactions(results, console);
  return results;
}

Results search_capacities(std::vector<Case> cases, const Selection& selection, Console& console) {
  for (Case& each : cases) {
    set_default(each, "ticks", kSearchTicks);
    set_default(each, "frame_ms", 1);
  }
  Results results = run_cases(cases, [&](Scenario scenario, CaseResult& result, Findings& findings) {
    if (scenario.trace) throw Error("--capacity grows a crowd, and a trace has its own agents; leave out one of them");
    if (scenario.selection.schedules.empty()) scenario.selection.schedules = built_in_specs("every-tick,deadline");
    const std::vector<SensorSpec> sensors = choose_sensors(scenario, selection);
    result.capacities = find_capacities(result.name, scenario, sensors,
                                        kCapacitySeconds / static_cast<double>(cases.size()), findings, console);
  });
  print_capacities(results, console);
  return results;
}

Results sweep_options(std::vector<Case> cases, const Selection& selection, Console& console) {
  for (Case& each : cases) {
    set_default(each, "ticks", kSearchTicks);
    set_default(each, "agents", 1000);
    set_default(each, "repetitions", 1);
  }
  Results results = run_cases(cases, [&](Scenario scenario, CaseResult& result, Findings& findings) {
    if (const auto why = scenario.trace ? why_too_sparse(scenario) : std::nullopt) throw Error(*why);
    if (scenario.selection.schedules.empty())
      scenario.selection.schedules = built_in_specs("interval,ray-budget,deadline");
    for (const std::uint32_t crowd : scenario.agents) {
      result.comparisons.push_back(
          tune(result.name, with_enough_ticks(scenario, console), crowd, selection, findings, console));
    }
  });
  print_reactions(results, console);
  console.data(cheapest_as_toml(results));
  return results;
}

Exit run_budget(const Arguments& arguments, Console& console) {
  const bool capacity = arguments.has("--capacity");
  const bool tuning = arguments.has("--tune");
  if (capacity && tuning) throw Error("--capacity and --tune are two searches; run them one after the other");
  const Selection selection = selection_from(arguments);
  std::vector<Case> cases = cases_from(arguments);
  ResultFolder folder = folder_from(arguments);
  keep_shard(arguments, cases, folder);

  Results results = capacity ? search_capacities(cases, selection, console)
                    : tuning ? sweep_options(cases, selection, console)
                             : check_budgets(cases, selection, folder, console);
  results.command = capacity ? "budget --capacity" : (tuning ? "budget --tune" : "budget");
  return save_and_conclude(std::move(results), folder, arguments, console);
}

}  // namespace

Command budget_command() {
  const Flags own{{"--window", "LOW:HIGH", "the reaction times to hold, in seconds (0.2:0.4)"},
                  {"--frame-ms", "F", "the most that the p99 of a tick may take"},
                  {"--capacity", "", "find the most agents that hold the window and --frame-ms (1)"},
                  {"--tune", "", "find the cheapest options that meet the scenario's limits"},
                  {"--strict", "", "exit 3 when a frame budget is inconclusive"}};
  return {.name = "budget",
          .summary = "check reaction times and frame cost, or find how many agents fit",
          .operands = "[SCENARIO]",
          .flags = own + level_flags() + crowd_flags() + strategy_flags() + timing_flags() + trace_flags() +
                   rerun_flags() + shard_flags() + output_flags(),
          .run = run_budget,
          .footer = strategies_footer()};
}

}  // namespace sensebench
