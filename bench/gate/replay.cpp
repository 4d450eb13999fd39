#include "bench/gate/replay.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/catalog/plugin/recipe.hpp"
#include "bench/measure/budget.hpp"
#include "bench/measure/cases.hpp"
#include "bench/measure/checks.hpp"
#include "bench/measure/comparison.hpp"
#include "bench/measure/trace_heat.hpp"
#include "bench/report/csv.hpp"
#include "bench/report/each_row.hpp"
#include "bench/report/numbers.hpp"
#include "bench/report/provenance.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

Selection with_recorded_rows(Selection selection, const Heat& heat) {
  for (const Row& row : heat.rows) {
    if (row.key.sense == "decision") {
      throw Error(
          fmt::format("{} is a decider, and the gate reruns only sight and hearing; give it the results of `run "
                      "--decide` after --candidate",
                      row.key.strategy));
    }
    std::vector<Spelling>& named = row.key.sense == "sight" ? selection.sight : selection.hearing;
    const Spelling recorded = Spelling::parse(row.key.strategy, "run.json");
    const auto is_namesake = [&](const Spelling& given) {
      return without_folder(given.text) == without_folder(recorded.text);
    };
    if (!plugin::is_path(recorded.name)) {
      named.push_back(recorded);
    } else if (std::ranges::none_of(named, is_namesake)) {
      throw Error(
          fmt::format("{0} is a plug-in, and results never run code by themselves; name it again with --{1} {0}",
                      recorded.text, row.key.sense));
    }
    if (row.key.sense == "sight") selection.schedules.push_back(Spelling::parse(row.key.schedule, "run.json"));
  }
  return selection;
}

Selection selection_to_replay(const Scenario& scenario, const CaseResult* recorded, Selection flags) {
  if (recorded == nullptr) return flags;
  if (flags.sight.empty() && flags.hearing.empty()) {
    flags.sight = scenario.selection.sight;
    flags.hearing = scenario.selection.hearing;
  }
  if (flags.schedules.empty()) flags.schedules = scenario.selection.schedules;
  for (const Heat& heat : recorded->heats) flags = with_recorded_rows(std::move(flags), heat);
  return flags;
}

void add_seed_lines(Csv& csv, const CaseResult& result, const Heat& heat, std::uint32_t seeds, const Selection& flags,
                    Monitor& monitor) {
  Scenario scenario = read_scenario(result.settings);
  scenario.agents = {heat.crowd};
  scenario.threads = {1};
  scenario.repetitions = 1;
  scenario.evict_mb = 0;
  scenario.limits.clear();
  const ComparisonOptions options{.selection = with_recorded_rows(flags, heat), .judging = {.exposure = false}};
  for (std::uint32_t seed = 0; seed < seeds; ++seed, ++scenario.seed) {
    Findings findings;
    Results played{.cases = {{.heats = compare_strategies(result.name, scenario, options, findings, monitor)}}};
    const Heat& now = played.cases.front().heats.front();
    if (now.level_hash != heat.level_hash) {
      throw Error(fmt::format("{} has changed since those results were made", heat.level));
    }
    // A seed in which nobody perceives anyone is a sample like any other, but a strategy that broke down leaves none.
    if (std::ranges::any_of(now.rows, [](const Row& row) { return row.timings.empty(); })) {
      throw Error(fmt::format("with seed {}: {}", scenario.seed, findings.errors.front()));
    }
    const Snapshot snapshot = snapshot_of(played);
    for (const Row& row : heat.rows) {
      const RowFigures* found = snapshot.find_row(row.key);
      if (found == nullptr) throw Error(fmt::format("{} cannot be played again", row_name(row.key)));
      std::vector<Cell> cells{hash_text(heat.level_hash), scenario.seed};
      for (const FigureSpec& spec : gated_figures()) {
        const auto figure = found->figures.find(spec.name);
        cells.push_back(figure == found->figures.end() ? Cell() : Cell(figure->second));
      }
      csv.add(row.key, cells);
    }
  }
}

}  // namespace

Results replay_cases(std::span<const Case> cases, const Results& recorded, const Selection& flags,
                     const std::string& folder, Monitor& monitor) {
  const bool budget = recorded.command == "budget";
  BudgetCheck budgets(folder, provenance().cpu);
  Results results = run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& findings) {
    if (recorded.command == "judge") {
      if (!scenario.trace) throw Error("the baseline is of a trace; name one after --trace");
      const Heat& heat = result.heats.emplace_back(judge_trace(result.name, scenario, std::nullopt, {}, monitor));
      for (const Row& row : heat.rows) check_trace_row(row, scenario, findings);
      return;
    }
    const auto known = std::ranges::find(recorded.cases, result.name, &CaseResult::name);
    const ComparisonOptions options{
        .selection = selection_to_replay(scenario, known == recorded.cases.end() ? nullptr : &*known, flags),
        .fallback = budget ? Listing::kBest : Listing::kDefault};
    result.heats = compare_strategies(result.name, scenario, options, findings, monitor);
    if (!budget) return;
    for (Heat& heat : result.heats) {
      for (Row& row : heat.rows) budgets.check_window(row, scenario, heat.tick_s, findings);
    }
  });
  results.command = recorded.command;
  return results;
}

void add_seeds(Snapshot& snapshot, const HeatFilter& wanted, std::uint32_t seeds, const Selection& flags,
               Monitor& monitor) {
  std::vector<std::string> columns{"level_hash", "seed"};
  for (const FigureSpec& spec : gated_figures()) columns.emplace_back(spec.name);
  Csv csv = Csv::keyed(columns);
  bool any = false;
  for_each_heat(snapshot.record, [&](const CaseResult& result, const Heat& heat) {
    if (heat.crowd == 0 || !wanted(result, heat)) return;
    add_seed_lines(csv, result, heat, seeds, flags, monitor);
    any = true;
  });
  if (!any) return;
  FileSet files = snapshot.files;
  files[kSeedsFile] = csv.text();
  snapshot = make_snapshot(snapshot.name, snapshot.record, std::move(files));
}

}  // namespace sensebench
