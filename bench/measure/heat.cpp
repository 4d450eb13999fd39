#include "bench/measure/heat.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/measure/timing.hpp"
#include "bench/world/stage.hpp"
#include "bench/world/trace.hpp"

namespace sensebench {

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
                                  .loudest_m = scenario.noises.loudest_m(),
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
