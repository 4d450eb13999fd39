#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/draw/figures.hpp"
#include "bench/jobs/budget.hpp"
#include "bench/jobs/cases.hpp"
#include "bench/jobs/checks.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/report/terminal/budget_report.hpp"
#include "bench/report/terminal/summary.hpp"
#include "bench/text/escape.hpp"
#include "cli/conclude.hpp"
#include "cli/shared_flags.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// A result folder records every key, whoever set it.
bool window_is_requested(const Arguments& arguments, const Setting& settings) {
  const Setting* reaction = settings.find("reaction");
  return arguments.has("--window") ||
         (!arguments.has("--from") && reaction != nullptr && set_by_user(reaction->find("window")));
}

/// A modelled reaction time has a delay in it that is not the engine's, so it fails a trace only on request.
void check_trace_reactions(Comparison& comparison, const Scenario& scenario, bool held_to_window, BudgetCheck& budgets,
                           Findings& findings) {
  Findings excused;
  for (Row& row : comparison.rows)
    budgets.check_window(row, scenario, comparison.tick_s, held_to_window ? findings : excused);
  if (excused.failures.empty()) return;
  findings.notes.push_back(fmt::format(
      "the reaction times are modelled, so they do not fail the trace; record a reacts column to measure them, or "
      "hold it to them with --window {}:{}",
      scenario.reaction.earliest_s, scenario.reaction.latest_s));
}

/// How much of the traces a verdict rests on.
struct Coverage {
  std::array<std::uint64_t, 2> pairs{};        ///< By Sense.
  std::uint64_t reactions = 0;                 ///< That were held to the window.
  std::array<std::uint64_t, 2> close_calls{};  ///< By Sense.
  std::optional<std::uint64_t> beliefs;        ///< None unless a trace has the columns.

  void add(const Comparison& comparison, bool held_to_window) {
    for (const Row& row : comparison.rows) {
      if (held_to_window) reactions += timed_episodes(row);
      if (!row.score) continue;
      if (row.score->beliefs) beliefs = beliefs.value_or(0) + *row.score->beliefs;
      // A blind sensor is stale too, for a while. A sound is stale only if it is reported.
      const bool is_sight = row.key.sense == "sight";
      const bool only_stale = row.score->judged() == (*row.score)[Verdict::kStale];
      if (!is_sight || !only_stale) pairs[is_sight ? 0 : 1] += row.score->judged();
      close_calls[is_sight ? 0 : 1] += row.close_calls;
    }
  }
};

void check_trace_shows_something(const Comparison& comparison, const Scenario& scenario, bool held_to_window,
                                 Findings& findings) {
  Coverage coverage;
  coverage.add(comparison, held_to_window);
  if (coverage.reactions > 0) return;
  const std::string& path = scenario.trace->file.text;
  if (coverage.pairs[0] + coverage.pairs[1] + coverage.close_calls[0] + coverage.close_calls[1] == 0) {
    findings.errors.push_back(fmt::format(
        "nothing was judged in {}: nobody perceived anyone for long enough, by the rule or by the engine; record some "
        "play in view of an observer, or check the zones, --lag, --scale and --trace-scale",
        path));
  } else if (held_to_window) {
    findings.errors.push_back(fmt::format(
        "no reaction was timed in {}; record a target that stays in view for over {} s or, to judge the senses alone, "
        "leave out the reacts column and the window",
        path, scenario.reaction.latest_s));
  }
}

void print_pass(const Coverage& coverage, Console& console) {
  std::vector<std::string> checked;
  std::vector<std::string> unchecked;
  const auto list = [&](const char* subject, std::uint64_t count, const char* unit) {
    if (count == 0) {
      unchecked.emplace_back(subject);
    } else {
      checked.push_back(fmt::format("{} ({} {}{})", subject, count, unit, count == 1 ? "" : "s"));
    }
  };
  for (const std::size_t sense : {0U, 1U}) {
    const bool only_silence = coverage.pairs[sense] == 0 && coverage.close_calls[sense] > 0;
    if (!only_silence) {
      list(sense == 0 ? "sight" : "hearing", coverage.pairs[sense], "pair");
      continue;
    }
    list(sense == 0 ? "that hidden targets are not seen" : "that blocked sounds are not heard",
         coverage.close_calls[sense], "pair");
    unchecked.emplace_back(sense == 0 ? "that anything is ever seen" : "that anything is ever heard");
  }
  if (coverage.beliefs) list("believed positions", *coverage.beliefs, "row");
  list("reaction times", coverage.reactions, "episode");
  if (checked.empty()) {
    console.line("This pair has no defect on this frame.");
    return;
  }
  console.line({{fmt::format("Passed. Checked: {}.", fmt::join(checked, ", ")), Tone::kGood},
                {unchecked.empty() ? "" : fmt::format(" Not checked: {}.", fmt::join(unchecked, ", "))}});
}

/// The first mismatch is not always a defect, so it takes the first that is.
void suggest_explaining(const Results& results, const ResultFolder& folder, Console& console) {
  std::size_t id = 0;
  std::size_t first_defect = 0;
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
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
  Coverage coverage;
  Results results = run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& findings) {
    require_trace_and_level("judge", scenario, result.settings);
    Comparison& comparison = result.comparisons.emplace_back(
        judge_trace(result.name, scenario,
                    {.judging = {.only = only, .diagnosis = true}, .after_judging = draw_figures_with_episodes},
                    findings, console));
    const bool held_to_window =
        window_is_requested(arguments, result.settings) ||
        std::ranges::any_of(comparison.rows, [](const Row& row) { return row.reactions && row.reactions->measured; });
    const auto complaints = [&] { return findings.failures.size() + findings.errors.size(); };
    const std::size_t earlier = complaints();
    for (const Row& row : comparison.rows) check_trace_row(row, scenario, findings);
    check_trace_reactions(comparison, scenario, held_to_window, budgets, findings);
    if (!only && complaints() == earlier) check_trace_shows_something(comparison, scenario, held_to_window, findings);
    coverage.add(comparison, held_to_window);
  });
  results.command = "judge";

  print_comparison(results, console);
  if (!only) print_reactions(results, console);
  suggest_explaining(results, folder, console);
  if (results.findings.failures.empty() && results.findings.errors.empty()) print_pass(coverage, console);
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
              "fz,\nand the ids that the engine reported in sees (or gains and loses), hears or reacts.\nSCENARIO "
              "gives the rule. See docs/traces.md."};
}

}  // namespace sensebench
