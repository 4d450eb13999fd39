#include "bench/measure/heat.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "bench/measure/recorded_play.hpp"
#include "bench/measure/timing.hpp"
#include "bench/world/pair_limit.hpp"
#include "bench/world/patrol.hpp"
#include "bench/world/stage.hpp"
#include "bench/world/trace.hpp"
#include "bench/world/trace_fit.hpp"
#include "core/base/error.hpp"

namespace sensebench {

Arena make_arena(const Scenario& scenario, std::uint32_t crowd, bool with_hearing, Monitor& monitor) {
  if (scenario.trace) return make_trace_arena(scenario, survey_trace(scenario, monitor), with_hearing, monitor);
  const bool walks = scenario.play || has_crowd(scenario, crowd);
  Arena arena{.world = build_world(scenario, crowd, with_hearing || walks, monitor)};
  monitor.progress("planning the rounds", 0);
  arena.frames =
      scenario.play ? record_play(*arena.world, scenario, crowd, monitor) : make_patrol(*arena.world, scenario, crowd);
  arena.frames->rewind();
  require_pairs_fit(*arena.world, arena.frames->next());
  arena.frames->rewind();
  return arena;
}

Arena make_trace_arena(const Scenario& scenario, TraceSurvey survey, bool with_hearing, Monitor& monitor) {
  const bool with_navmesh = scenario.level.navmesh_given() || (with_hearing && survey.any_sound);
  Arena arena{.world = build_world(scenario, survey.observers, with_navmesh, monitor)};
  check_trace_fits(*arena.world, scenario, survey.stands, monitor);
  arena.frames = std::make_unique<Trace>(*arena.world, scenario, std::move(survey));
  return arena;
}

bool any_hears(std::span<const Entrant> entrants) {
  return std::ranges::count(entrants, Sense::kHearing, &Entrant::sense) > 0;
}

Heat describe_heat(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd, const Arena& arena,
                   std::span<const Entrant> entrants) {
  arena.frames->rewind();
  const Frame& first = arena.frames->next();
  Heat heat{.level = level_name(scenario.level),
            .agents = crowd > 0 ? crowd : static_cast<std::uint32_t>(first.observers.size()),
            .crowd = crowd,
            .targets = static_cast<std::uint32_t>(first.targets.size()),
            .ticks = arena.frames->ticks(),
            .triangles = arena.world->level().triangles.size(),
            .level_hash = hash_of(arena.world->level()),
            .navmesh_hash = hash_of(arena.world->navmesh()),
            .trace_hash = arena.frames->trace_hash(),
            .tick_s = arena.frames->pace().longest_s};
  if (const auto* trace = dynamic_cast<const Trace*>(arena.frames.get())) {
    heat.agents = trace->survey().observers;
    heat.targets = trace->survey().targets;
  }
  for (const Entrant& entrant : entrants) {
    const RowKey key{case_name,        heat.level,       std::string(name_of(entrant.sense)),
                     entrant.strategy, entrant.schedule, heat.agents};
    heat.rows.push_back({.key = key, .claim = entrant.recipe.claim});
  }
  return heat;
}

Tapes time_entrants(const Scenario& scenario, const Arena& arena, std::span<const Entrant> entrants, Taping taping,
                    Heat& heat, Findings& findings, Monitor& monitor) {
  Tapes tapes(entrants.size());
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (taping == Taping::kFirstPass && entrants[i].recipe.claim != Claim::kYardstick)
      tapes[i] = std::make_unique<Tape>();
    for (const std::uint32_t threads : scenario.threads) heat.rows[i].timings.push_back({.threads = threads});
  }

  const double all_ticks =
      static_cast<double>(scenario.repetitions * entrants.size() * scenario.threads.size()) * heat.ticks;
  double ticks_done = 0;
  for (std::uint32_t repetition = 0; repetition < scenario.repetitions; ++repetition) {
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      Row& row = heat.rows[i];
      const std::string step = "timing " + row_name(row.key);
      try {
        for (Timing& timing : row.timings) {
          const bool judged = repetition == 0 && &timing == &row.timings.front();
          const TimingSetup setup{.threads = timing.threads,
                                  .evict_mb = scenario.evict_mb,
                                  .awareness = scenario.reaction.awareness,
                                  .loudest_m = std::ranges::max(scenario.noises.ranges_m),
                                  .tape = judged ? tapes[i].get() : nullptr,
                                  .after_tick = [&] { monitor.progress(step, ++ticks_done / all_ticks); }};
          timing.repetitions.push_back(time_repetition(entrants[i], *arena.world, *arena.frames, setup));
        }
      } catch (const StrategyFailure& failure) {
        findings.errors.push_back(fmt::format("{}: {}", row_name(row.key), failure.what()));
        row.timings.clear();
        tapes[i].reset();
      }
    }
  }
  return tapes;
}

}  // namespace sensebench
