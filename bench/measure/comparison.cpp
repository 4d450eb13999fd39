#include "bench/measure/comparison.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include <fmt/format.h>

#include "bench/input/level_source.hpp"
#include "bench/input/user_cache.hpp"
#include "bench/measure/budget.hpp"
#include "bench/measure/checks.hpp"
#include "bench/world/scene_file.hpp"

namespace sensebench {
namespace {

/// A comparison in which nobody perceives anything proves nothing, and must not pass for a clean one.
void check_something_was_judged(const std::string& case_name, std::span<const Heat> heats, Findings& findings) {
  std::map<std::string, std::uint64_t> judged_by_sense;
  std::uint64_t judged = 0;
  for (const Heat& heat : heats) {
    for (const Row& row : heat.rows) {
      if (!row.score) continue;
      judged_by_sense[row.key.sense] += row.score->judged();
      judged += row.score->judged();
    }
  }
  const bool any_score = !judged_by_sense.empty();
  // A strategy that broke down has its own message, which says more.
  const auto broke_down = [](const Row& row) { return row.timings.empty(); };
  if (!any_score && !findings.errors.empty() && std::ranges::any_of(heats.front().rows, broke_down)) return;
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

std::vector<Heat> compare_strategies(const std::string& case_name, Scenario scenario, const ComparisonOptions& options,
                                     Findings& findings, Monitor& monitor) {
  const std::vector<Entrant> entrants = choose_entrants(scenario, options.selection, options.fallback);
  if (options.judging.only) {
    scenario.ticks = options.judging.only->tick + 1;
    scenario.repetitions = 1;
  }
  std::vector<Heat> heats;
  for (const std::uint32_t crowd : scenario.agents) {
    const Arena arena = make_arena(scenario, crowd, any_hears(entrants), monitor, options.geometry);
    Heat& heat = heats.emplace_back(describe_heat(case_name, scenario, crowd, arena, entrants));
    // Any run may become a baseline.
    if (options.geometry == nullptr && has_geometry_in_files(scenario.level)) {
      write_cached(scene_file_name(heat.level_hash, heat.navmesh_hash),
                   pack_scene(arena.world->level(), arena.world->navmesh()));
    }
    const Tapes tapes = time_entrants(scenario, arena, entrants, Taping::kFirstPass, heat, findings, monitor);
    judge_tapes(scenario, arena, entrants, tapes, options.judging, heat, monitor);
    add_budget_figures(heat, scenario);
    for (const Row& row : heat.rows) check_row(row, scenario, findings);
    if (options.after_judging) options.after_judging(arena, heat);
  }
  // A lone pair that neither side reports is an answer too: it is what a mended phantom looks like.
  if (!options.judging.only) check_something_was_judged(case_name, heats, findings);
  return heats;
}

}  // namespace sensebench
