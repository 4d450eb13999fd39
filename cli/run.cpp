#include "bench/measure/comparison.hpp"
#include "bench/report/summary.hpp"
#include "cli/shared_flags.hpp"

namespace sensebench {
namespace {

Exit run_comparison(const Arguments& arguments, Console& console) {
  const ComparisonOptions options{.selection = selection_from(arguments),
                                  .judging = {.only = only_pair_from(arguments)}};
  std::vector<Case> cases = cases_from(arguments);
  ResultFolder folder = folder_from(arguments);
  keep_shard(arguments, cases, folder);

  Results results = run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& findings) {
    result.heats = compare_strategies(result.name, scenario, options, findings, console);
  });
  results.command = "run";

  print_comparison(results, console);
  return save_and_conclude(results, folder, arguments, console);
}

}  // namespace

Command run_command() {
  const Flags own{{"--only", "TICK:OBSERVER:TARGET", "judge one pair on one tick"}};
  return {.name = "run",
          .summary = "time and judge strategies",
          .operands = "[SCENARIO]",
          .flags = level_flags() + crowd_flags() + strategy_flags() + timing_flags() + trace_flags() + rerun_flags() +
                   own + shard_flags() + output_flags(),
          .run = run_comparison,
          .footer = strategies_footer()};
}

}  // namespace sensebench
