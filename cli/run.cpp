
#include "bench/draw/figures.hpp"
#include "bench/jobs/cases.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/jobs/decisions.hpp"
#include "bench/report/terminal/summary.hpp"
#include "bench/sensors/sensor_spec.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"

namespace sensebench {
namespace {

Exit run_comparison(const Arguments& arguments, Console& console) {
  const ComparisonOptions options{.selection = selection_from(arguments),
                                  .judging = {.only = only_pair_from(arguments), .diagnosis = true},
                                  .after_judging = draw_figures};
  const std::vector<GuardDecider> deciders = deciders_named(arguments.all("--decide"));
  const bool senses_too = deciders.empty() || names_strategies(options.selection);
  std::vector<Case> cases = cases_from(arguments);
  ResultFolder folder = folder_from(arguments);
  keep_shard(arguments, cases, folder);

  Results results = run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& findings) {
    if (senses_too) result.comparisons = compare_strategies(result.name, scenario, options, findings, console);
    if (!deciders.empty()) compare_deciders(scenario, deciders, result, findings, console);
  });
  results.command = "run";

  print_comparison(results, console);
  return save_and_conclude(std::move(results), folder, arguments, console);
}

}  // namespace

Command run_command() {
  const Flags own{{"--decide", "LIST|all", "forms of the guard's logic; naming them alone runs them alone"},
                  {"--only", "TICK:OBSERVER:TARGET", "judge one pair on one tick"}};
  return {.name = "run",
          .summary = "time and judge strategies",
          .operands = "[SCENARIO]",
          .flags = level_flags() + crowd_flags() + strategy_flags() + timing_flags() + trace_flags() + rerun_flags() +
                   own + shard_flags() + output_flags(),
          .run = run_comparison,
          .footer = strategies_footer()};
}

}  // namespace sensebench
