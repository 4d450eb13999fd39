#include "bench/jobs/comparison.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/level/level_loader.hpp"
#include "bench/timing/timing.hpp"
#include "bench/trace/trace.hpp"

namespace sensebench {

bool any_hears(std::span<const SensorSpec> sensors) {
  return std::ranges::count(sensors, Sense::kHearing, &SensorSpec::sense) > 0;
}

Comparison describe_comparison(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd,
                               const Scene& scene, std::span<const SensorSpec> sensors) {
  scene.frames->rewind();
  const Frame& first = scene.frames->next();
  Comparison comparison{.level = level_name(scenario.level),
                        .agents = crowd > 0 ? crowd : static_cast<std::uint32_t>(first.observers.size()),
                        .crowd = crowd,
                        .targets = static_cast<std::uint32_t>(first.targets.size()),
                        .ticks = scene.frames->ticks(),
                        .triangles = scene.world->level().triangles.size(),
                        .level_hash = hash_of(scene.world->level()),
                        .navmesh_hash = hash_of(scene.world->navmesh()),
                        .trace_hash = scene.frames->trace_hash(),
                        .tick_s = scene.frames->pace().longest_s};
  if (const auto* trace = dynamic_cast<const Trace*>(scene.frames.get())) {
    comparison.agents = trace->survey().observers;
    comparison.targets = trace->survey().targets;
  }
  for (const SensorSpec& sensor : sensors) {
    const RowKey key{case_name,       comparison.level, std::string(name_of(sensor.sense)),
                     sensor.strategy, sensor.schedule,  comparison.agents};
    comparison.rows.push_back({.key = key, .claim = sensor.factory.claim});
  }
  return comparison;
}

Recordings time_sensors(const Scenario& scenario, const Scene& scene, std::span<const SensorSpec> sensors,
                        Taping taping, Comparison& comparison, Findings& findings, Monitor& monitor) {
  Recordings recordings(sensors.size());
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (taping == Taping::kFirstPass && sensors[i].factory.claim != Claim::kYardstick)
      recordings[i] = std::make_unique<Recording>();
    for (const std::uint32_t threads : scenario.threads) comparison.rows[i].timings.push_back({.threads = threads});
  }

  const double all_ticks =
      static_cast<double>(scenario.repetitions * sensors.size() * scenario.threads.size()) * comparison.ticks;
  double ticks_done = 0;
  for (std::uint32_t repetition = 0; repetition < scenario.repetitions; ++repetition) {
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      Row& row = comparison.rows[i];
      const std::string step = "timing " + row_name(row.key);
      try {
        for (Timing& timing : row.timings) {
          const bool judged = repetition == 0 && &timing == &row.timings.front();
          const TimingSetup setup{.threads = timing.threads,
                                  .evict_mb = scenario.evict_mb,
                                  .awareness = scenario.reaction.awareness,
                                  .loudest_m = scenario.noises.loudest_m(),
                                  .recording = judged ? recordings[i].get() : nullptr,
                                  .after_tick = [&] { monitor.progress(step, ++ticks_done / all_ticks); }};
          timing.repetitions.push_back(time_repetition(sensors[i], *scene.world, *scene.frames, setup));
        }
      } catch (const StrategyFailure& failure) {
        findings.errors.push_back(fmt::format("{}: {}", row_name(row.key), failure.what()));
        row.timings.clear();
        recordings[i].reset();
      }
    }
  }
  return recordings;
}

}  // namespace sensebench
