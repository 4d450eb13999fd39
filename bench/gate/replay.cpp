#include "bench/gate/replay.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

#include <fmt/format.h>

#include "bench/gate/scenario_difference.hpp"
#include "bench/jobs/budget.hpp"
#include "bench/jobs/cases.hpp"
#include "bench/jobs/checks.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/level/scene_file.hpp"
#include "bench/results/provenance.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/storage/user_cache.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

using SpecList = std::vector<Spec> Selection::*;

SpecList list_of_row(const RowKey& key) { return key.sense == "sight" ? &Selection::sight : &Selection::hearing; }

/// What runs the row's strategy again. For a plug-in, that is each flag that names a file of its name.
std::vector<Spec> specs_of_row(const RowKey& key, const Selection& flags) {
  if (is_decision(key)) {
    throw Error(
        fmt::format("{} is a decider, and the gate reruns only sight and hearing; give it the results of `run "
                    "--decide` after --candidate",
                    key.strategy));
  }
  const Spec recorded = Spec::parse(key.strategy, "run.json");
  if (!plugin::is_path(recorded.name)) return {recorded};
  std::vector<Spec> named;
  std::ranges::copy_if(flags.*list_of_row(key), std::back_inserter(named), [&](const Spec& given) {
    return plugin::file_and_options(given.text) == plugin::file_and_options(recorded.text);
  });
  if (!named.empty()) return named;
  throw Error(fmt::format("{0} is a plug-in, and results never run code by themselves; name it again with --{1} {0}",
                          recorded.text, key.sense));
}

void add_row_to(Selection& selection, const RowKey& key, const Selection& flags) {
  std::ranges::copy(specs_of_row(key, flags), std::back_inserter(selection.*list_of_row(key)));
  if (key.sense == "sight") selection.schedules.push_back(Spec::parse(key.schedule, "run.json"));
}

Selection selection_to_rerun(const Scenario& scenario, const CaseResult& recorded, const RerunOptions& options,
                             Listing fallback) {
  const Selection then = read_scenario(recorded.settings).selection;
  const Selection& now = scenario.selection;
  const bool flags_name_strategies = !options.flags.sight.empty() || !options.flags.hearing.empty();

  Selection chosen = options.flags;
  for (const SpecList list : {&Selection::sight, &Selection::hearing, &Selection::schedules}) {
    const auto add = [&](const std::vector<Spec>& more) { std::ranges::copy(more, std::back_inserter(chosen.*list)); };
    const auto label = [](const Spec& spec) { return plugin::label_of(spec.text); };
    const bool of_schedules = list == &Selection::schedules;
    const bool changed =
        (options.from_scenario || !(now.*list).empty()) && !std::ranges::equal(then.*list, now.*list, {}, label, label);
    const bool overridden = of_schedules ? !options.flags.schedules.empty() : flags_name_strategies;
    if (changed || !overridden) add(now.*list);
    if (!changed) {
      for (const Comparison& comparison : recorded.comparisons) {
        for (const Row& row : comparison.rows) {
          if (of_schedules && row.key.sense == "sight") add({Spec::parse(row.key.schedule, "run.json")});
          if (list == list_of_row(row.key)) add(specs_of_row(row.key, options.flags));
        }
      }
    } else if (!of_schedules && !names_strategies(now) && (now.*list).empty()) {
      add(listed_strategies(list == &Selection::sight ? Sense::kSight : Sense::kHearing, fallback));
    }
  }
  return chosen;
}

}  // namespace

Results rerun_cases(std::span<const Case> cases, const RerunOptions& options, Monitor& monitor) {
  const bool budget = options.command == "budget";
  BudgetCheck budgets(options.folder, provenance().cpu);
  Results results = run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& findings) {
    if (options.command == "judge") {
      if (!scenario.trace) throw Error("the baseline is of a trace; name one after --trace");
      const Comparison& comparison =
          result.comparisons.emplace_back(judge_trace(result.name, scenario, {}, findings, monitor));
      for (const Row& row : comparison.rows) check_trace_row(row, scenario, findings);
      return;
    }
    ComparisonOptions rerun{.selection = options.flags, .fallback = budget ? Listing::kBest : Listing::kDefault};
    if (const CaseResult* recorded = options.baseline != nullptr ? options.baseline->find_case(result.name) : nullptr)
      rerun.selection = selection_to_rerun(scenario, *recorded, options, rerun.fallback);
    result.comparisons = compare_strategies(result.name, scenario, rerun, findings, monitor);
    if (!budget) return;
    for (Comparison& comparison : result.comparisons) {
      for (Row& row : comparison.rows) budgets.check_window(row, scenario, comparison.tick_s, findings);
    }
  });
  results.command = options.command;
  return results;
}

std::vector<std::vector<RowFigures>> SceneReplayer::play(const Setting& settings, const Comparison& comparison,
                                                         std::span<const RowKey> rows, std::uint32_t seeds) const {
  Scenario scenario = read_scenario(settings);
  scenario.agents = {comparison.crowd};
  scenario.threads = {1};
  scenario.repetitions = 1;
  scenario.evict_mb = 0;
  scenario.selection = {};
  const std::optional<std::string> bytes = scene_file(scenario, comparison);
  const std::optional<SceneGeometry> geometry = bytes ? unpack_scene(*bytes) : std::nullopt;
  if (!geometry && has_geometry_in_files(scenario.level))
    throw Error(fmt::format("there is no copy of {} as it was", comparison.level));

  ComparisonOptions options{.judging = {.exposure = false}, .geometry = geometry ? &*geometry : nullptr};
  for (const RowKey& key : rows) add_row_to(options.selection, key, flags_);
  std::vector<std::vector<RowFigures>> figures(rows.size());
  for (std::uint32_t seed = 0; seed < seeds; ++seed, ++scenario.seed) {
    Findings findings;
    const Results played{
        .cases = {{.comparisons = compare_strategies(rows.front().case_name, scenario, options, findings, monitor_)}}};
    const Comparison& now = played.cases.front().comparisons.front();
    if (has_other_geometry(comparison, now))
      throw Error(fmt::format("this build makes {} otherwise", comparison.level));
    // A seed in which nobody perceives anyone is a sample like any other, but a strategy that broke down leaves none.
    if (std::ranges::any_of(now.rows, [](const Row& row) { return row.timings.empty(); }))
      throw StrategyFailure(fmt::format("with seed {}: {}", scenario.seed, findings.errors.front()));
    const Snapshot snapshot = snapshot_of(played);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row* row = find_row(now, rows[i]);
      if (row == nullptr) throw Error(fmt::format("{} cannot be played again", row_name(rows[i])));
      figures[i].push_back(snapshot.rows.at(row->key));
    }
  }
  return figures;
}

std::optional<std::string> SceneReplayer::scene_file(const Scenario& scenario, const Comparison& comparison) const {
  if (!has_geometry_in_files(scenario.level)) return std::nullopt;
  const std::string name = scene_file_name(comparison.level_hash, comparison.navmesh_hash);
  for (const Snapshot* folder : folders_) {
    if (folder->files.contains(name) && unpack_scene(folder->files.at(name))) return folder->files.at(name);
  }
  if (std::optional<std::string> cached = read_cached(name); cached && unpack_scene(*cached)) return cached;
  try {
    Monitor silent;
    const std::unique_ptr<World> world = build_world(scenario, comparison.crowd, has_navmesh(comparison), silent);
    if (scene_file_name(hash_of(world->level()), hash_of(world->navmesh())) == name)
      return pack_scene(world->level(), world->navmesh());
  } catch (const Error&) {
    return std::nullopt;  // The level's file is gone, or no longer loads.
  }
  return std::nullopt;
}

}  // namespace sensebench
