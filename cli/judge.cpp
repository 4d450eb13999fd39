#include <algorithm>

#include <fmt/format.h>

#include "bench/measure/budget.hpp"
#include "bench/measure/cases.hpp"
#include "bench/measure/checks.hpp"
#include "bench/measure/trace_heat.hpp"
#include "bench/report/budget_report.hpp"
#include "bench/report/each_row.hpp"
#include "bench/report/escape.hpp"
#include "bench/report/gallery.hpp"
#include "bench/report/summary.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

bool set_by_user(const Setting* setting) { return setting != nullptr && !setting->origin.starts_with("built-in "); }

void require_trace_and_level(const Scenario& scenario, const Setting& settings) {
  if (!scenario.trace) throw Error("judge needs a trace; add --trace FILE");
  if (set_by_user(settings.find("level"))) return;
  throw Error(fmt::format(
      "judge needs the level in which {} was recorded; add --level FILE, or set level in the "
      "scenario{}",
      scenario.trace->file.text, scenario.level.solids.empty() ? "" : ", to \"none\" if its solids are all there is"));
}

/// A result folder records every key, whoever set it.
bool window_is_requested(const Arguments& arguments, const Setting& settings) {
  const Setting* reaction = settings.find("reaction");
  return arguments.has("--window") ||
         (!arguments.has("--from") && reaction != nullptr && set_by_user(reaction->find("window")));
}

/// A modelled reaction time has a delay in it that is not the engine's, so it fails a trace only on request.
void check_trace_reactions(Heat& heat, const Scenario& scenario, bool requested, BudgetCheck& budgets,
                           Findings& findings) {
  Findings excused;
  for (Row& row : heat.rows) {
    const bool counts = requested || (row.reactions && row.reactions->measured);
    budgets.check_window(row, scenario, heat.tick_s, counts ? findings : excused);
  }
  if (excused.failures.empty()) return;
  findings.notes.push_back(fmt::format(
      "the reaction times are modelled, so they do not fail the trace; record a reacts column to measure them, or "
      "hold it to them with --window {}:{}",
      scenario.reaction.earliest_s, scenario.reaction.latest_s));
}

void check_trace_shows_something(const Heat& heat, const Scenario& scenario, Findings& findings) {
  const auto shows_something = [](const Row& row) {
    return row.score ? row.score->judged() > 0 : row.reactions->episodes() > 0;
  };
  if (std::ranges::any_of(heat.rows, shows_something)) return;
  findings.errors.push_back(fmt::format(
      "nothing was judged in {}: nobody perceived anyone, by the rule or by the engine; record some play in view of an "
      "observer, or check the zones, --scale and --trace-scale",
      scenario.trace->file.text));
}

/// The first mismatch is not always a defect, so it takes the first that is.
void suggest_explaining(const Results& results, const ResultFolder& folder, Console& console) {
  std::size_t id = 0;
  std::size_t first_defect = 0;
  for_each_row(results, [&](const Heat& /*heat*/, const Row& row) {
    for (const Mismatch& mismatch : row.mismatches) {
      ++id;
      if (first_defect == 0 && mismatch.verdict != Verdict::kGlimpse) first_defect = id;
    }
  });
  if (first_defect > 0)
    console.line(
        fmt::format("To see a defect: sensebench explain {} {}", shell_word(folder.path().string()), first_defect));
}

Exit run_judge(const Arguments& arguments, Console& console) {
  const std::optional<OnlyPair> only = only_pair_from(arguments);
  const std::vector<Case> cases = cases_from(arguments);
  ResultFolder folder = folder_from(arguments);

  BudgetCheck budgets(shell_word(folder.path().string()), "");
  Results results = run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& findings) {
    require_trace_and_level(scenario, result.settings);
    Heat& heat =
        result.heats.emplace_back(judge_trace(result.name, scenario, only, draw_gallery_with_episodes, console));
    for (const Row& row : heat.rows) check_trace_row(row, scenario, findings);
    check_trace_reactions(heat, scenario, window_is_requested(arguments, result.settings), budgets, findings);
    if (!only) check_trace_shows_something(heat, scenario, findings);
  });
  results.command = "judge";

  print_comparison(results, console);
  if (!only) print_reactions(results, console);
  suggest_explaining(results, folder, console);
  if (results.findings.failures.empty() && results.findings.errors.empty()) console.line("Passed.", Tone::kGood);
  return save_and_conclude(std::move(results), folder, arguments, console);
}

}  // namespace

Command judge_command() {
  const Flags own{{"--lag", "S", "how old an answer may be and count as stale, not wrong (0.4)"},
                  {"--window", "LOW:HIGH", "the reaction times to hold, in seconds (0.2:0.4)"},
                  {"--ticks", "N", "judge the first frames only"},
                  {"--filter", "PATTERN", "run the cases of a suite whose names fit"},
                  {"--only", "TICK:OBSERVER:TARGET", "judge one pair on one frame"}};
  return {.name = "judge",
          .summary = "judge what an engine's own sensor reported",
          .operands = "[SCENARIO]",
          .flags = trace_flags() + own + level_flags() + rerun_flags() + output_flags(),
          .run = run_judge,
          .footer =
              "A trace is a CSV file with a row for each agent in each frame: time, id, role, x, y, z, fx, fy, "
              "fz,\nand the ids that the engine reported in sees, hears or reacts. SCENARIO gives the rule. See "
              "docs/traces.md."};
}

}  // namespace sensebench
