#include <fmt/format.h>

#include "bench/input/names.hpp"
#include "bench/measure/comparison.hpp"
#include "bench/report/summary.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

std::optional<OnlyPair> only_pair_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("--only");
  if (!text) return std::nullopt;
  const std::vector<std::string> parts = split(*text, ':');
  if (parts.size() != 3)
    throw Error(fmt::format("--only {} is not a pair; write TICK:OBSERVER:TARGET, like 12:840:1031", *text));
  const Setting tick = parse_flag_value(parts[0], "--only");
  return OnlyPair{static_cast<std::uint32_t>(Field(tick, "the tick").whole(Range::from(0, 1e7))), parts[1], parts[2]};
}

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
          .flags = level_flags() + crowd_flags() + strategy_flags() + timing_flags() + rerun_flags() + own +
                   shard_flags() + output_flags(),
          .run = run_comparison,
          .footer = strategies_footer()};
}

}  // namespace sensebench
