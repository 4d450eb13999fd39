#include "bench/jobs/comparison.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/level/level_loader.hpp"
#include "bench/sensors/recording.hpp"
#include "bench/sensors/trace_sensor.hpp"
#include "bench/timing/timing.hpp"

namespace sensebench {
namespace {

void add_judgements(std::vector<Judgement> judgements, std::span<Row> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].score = std::move(judgements[i].score);
    rows[i].mismatches = std::move(judgements[i].mismatches);
    rows[i].exposure = std::move(judgements[i].exposure);
    rows[i].reactions = std::move(judgements[i].reactions);
  }
}

}  // namespace

bool any_hears(std::span<const SensorSpec> sensors) {
  return std::ranges::count(sensors, Sense::kHearing, &SensorSpec::sense) > 0;
}

Comparison describe_comparison(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                               std::span<const SensorSpec> sensors) {
  const Headcount headcount = scene.frames->headcount();
  Comparison comparison{.level = level_name(scenario.level),
                        .agents = scene.crowd > 0 && scene.trace == nullptr ? scene.crowd : headcount.observers,
                        .crowd = scene.crowd,
                        .targets = headcount.targets,
                        .ticks = scene.frames->ticks(),
                        .triangles = scene.world->level().triangles.size(),
                        .level_hash = hash_of(scene.world->level()),
                        .navmesh_hash = hash_of(scene.world->navmesh()),
                        .trace_hash = scene.frames->trace_hash(),
                        .tick_s = scene.frames->pace().longest_s};
  for (const SensorSpec& sensor : sensors) {
    const RowKey key{case_name,       comparison.level, std::string(name_of(sensor.sense)),
                     sensor.strategy, sensor.schedule,  comparison.agents};
    comparison.rows.push_back({.key = key, .claim = sensor.factory.claim});
  }
  return comparison;
}

Comparison measure_sensors(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                           std::span<const SensorSpec> sensors, const std::optional<JudgingOptions>& judging,
                           Findings& findings, Monitor& monitor) {
  Comparison comparison = describe_comparison(case_name, scenario, scene, sensors);
  std::vector<std::optional<RecordedSensor>> recorded(sensors.size());
  for (std::size_t i = 0; i < sensors.size(); ++i) {
    if (judging && sensors[i].factory.claim != Claim::kYardstick) recorded[i].emplace();
    for (const std::uint32_t threads : scenario.threads) comparison.rows[i].timings.push_back({.threads = threads});
  }

  const double all_ticks =
      static_cast<double>(scenario.repetitions * sensors.size() * scenario.threads.size()) * comparison.ticks;
  double ticks_done = 0;
  for (std::uint32_t repetition = 0; repetition < scenario.repetitions; ++repetition) {
    for (std::size_t i = 0; i < sensors.size(); ++i) {
      Row& row = comparison.rows[i];
      const std::string step = "timing " + row_name(row.key);
      const auto after_tick = [&](const Looks& looks) {
        if (recorded[i] && row.timings.front().repetitions.empty()) recorded[i]->record(looks);
        monitor.progress(step, ++ticks_done / all_ticks);
      };
      try {
        for (Timing& timing : row.timings)
          timing.repetitions.push_back(
              time_sensor_pass(sensors[i], *scene.world, *scene.frames, scenario, timing.threads, after_tick));
      } catch (const StrategyFailure& failure) {
        findings.errors.push_back(fmt::format("{}: {}", row_name(row.key), failure.what()));
        row.timings.clear();
        recorded[i].reset();
      }
    }
  }
  if (!judging) return comparison;

  std::vector<JudgedSensor> judged;
  for (std::size_t i = 0; i < sensors.size(); ++i)
    judged.push_back({sensors[i].sense, recorded[i] ? &*recorded[i] : nullptr});
  add_judgements(judge_sensors(*scene.world, *scene.frames, scenario, judged, nullptr, *judging, monitor),
                 comparison.rows);
  return comparison;
}

Comparison judge_reports(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                         std::span<const Sense> senses, const JudgingOptions& judging, Monitor& monitor) {
  std::array<std::optional<TraceSensor>, kOpen> columns;
  const auto sensor_of = [&](TraceList column) -> Sensor* {
    return scene.trace->has(column) ? &columns[column].emplace(*scene.trace, column, scenario.trace->lag_s) : nullptr;
  };
  Comparison comparison = describe_comparison(case_name, scenario, scene, {});
  std::vector<JudgedSensor> judged;
  for (const Sense sense : senses) {
    judged.push_back({sense, sensor_of(sense == Sense::kSight ? kSees : kHears)});
    comparison.rows.push_back(
        {.key = {case_name, comparison.level, std::string(name_of(sense)), "trace", "every-tick", comparison.agents}});
  }
  add_judgements(judge_sensors(*scene.world, *scene.frames, scenario, judged, sensor_of(kReacts), judging, monitor),
                 comparison.rows);
  return comparison;
}

}  // namespace sensebench
