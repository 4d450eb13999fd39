#include "bench/jobs/compare.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include <fmt/format.h>

#include "bench/jobs/budget.hpp"
#include "bench/jobs/checks.hpp"
#include "bench/level/scene_file.hpp"
#include "bench/scenario/level_source.hpp"
#include "bench/storage/user_cache.hpp"

namespace sensebench {
namespace {

/// A comparison in which nobody perceives anything proves nothing, and must not pass for a clean one.
void check_something_was_judged(const std::string& case_name, std::span<const Comparison> comparisons,
                                Findings& findings) {
  std::map<std::string, std::uint64_t> judged_by_sense;
  std::uint64_t judged = 0;
  for (const Comparison& comparison : comparisons) {
    for (const Row& row : comparison.rows) {
      if (!row.score) continue;
      judged_by_sense[row.key.sense] += row.score->judged();
      judged += row.score->judged();
    }
  }
  const bool any_score = !judged_by_sense.empty();
  // A strategy that broke down has its own message, which says more.
  const auto broke_down = [](const Row& row) { return row.timings.empty(); };
  if (!any_score && !findings.errors.empty() && std::ranges::any_of(comparisons.front().rows, broke_down)) return;
  if (judged == 0) {
    findings.errors.push_back(
        fmt::format("nothing was judged in {}: {}", case_name,
                    any_score ? "nobody perceived anyone; add agents, targets or ticks, or check the zones and --scale"
                              : "no strategy gave percepts; name one that is not a yardstick"));
    return;
  }
  for (const auto& [sense, pairs] : judged_by_sense) {
    if (pairs > 0) continue;
    findings.notes.push_back(
        fmt::format("{} was not judged in {}, as nobody perceived anyone by it", sense, case_name));
  }
}

}  // namespace

bool has_geometry_in_files(const LevelSpec& level) { return level.navmesh || !is_generated_level(level.source.text); }

std::vector<Comparison> compare_strategies(const std::string& case_name, Scenario scenario,
                                           const ComparisonOptions& options, Findings& findings, Monitor& monitor) {
  const std::vector<SensorSpec> sensors = choose_sensors(scenario, options.selection, options.fallback);
  if (options.judging.only) {
    scenario.ticks = options.judging.only->tick + 1;
    scenario.repetitions = 1;
  }
  std::vector<Comparison> comparisons;
  for (const std::uint32_t crowd : scenario.agents) {
    const Scene scene = load_scene(scenario, crowd, any_hears(sensors), monitor, options.geometry);
    Comparison& comparison = comparisons.emplace_back(describe_comparison(case_name, scenario, crowd, scene, sensors));
    // Any run may become a baseline.
    if (options.geometry == nullptr && has_geometry_in_files(scenario.level)) {
      write_cached(scene_file_name(comparison.level_hash, comparison.navmesh_hash),
                   pack_scene(scene.world->level(), scene.world->navmesh()));
    }
    const Recordings recordings =
        time_sensors(scenario, scene, sensors, Taping::kFirstPass, comparison, findings, monitor);
    judge_tapes(scenario, scene, sensors, recordings, options.judging, comparison, monitor);
    add_budget_figures(comparison, scenario);
    for (const Row& row : comparison.rows) check_row(row, scenario, findings);
    if (options.after_judging) options.after_judging(scene, comparison);
  }
  // A lone pair that neither side reports is an answer too: it is what a mended phantom looks like.
  if (!options.judging.only) check_something_was_judged(case_name, comparisons, findings);
  return comparisons;
}

}  // namespace sensebench
