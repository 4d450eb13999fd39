#include "bench/jobs/comparison.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/fit/diagnosis.hpp"
#include "bench/jobs/budget.hpp"
#include "bench/jobs/checks.hpp"
#include "bench/judge/close_calls.hpp"
#include "bench/judge/event_log.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/level/scene_file.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/sensors/outdated_plugin.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/sensors/recording.hpp"
#include "bench/sensors/trace_sensor.hpp"
#include "bench/storage/user_cache.hpp"
#include "bench/text/escape.hpp"
#include "bench/timing/timing.hpp"
#include "bench/trace/trace_columns.hpp"
#include "bench/trace/trace_reader.hpp"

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

/// What the hypotheses explain, and then the commonest cause, which names the faults for which there is no hypothesis.
void diagnose_row(const Row& row, const Scene& scene, const JudgedSensor& judged, Findings& findings,
                  Monitor& monitor) {
  const std::string sensor =
      is_trace(row.key) ? row.key.sense : fmt::format("{} by {}", row.key.sense, sensor_name(row.key));
  std::string cause = commonest_cause(*row.score, row.mismatches);
  cause.front() = 't';
  double of_beliefs = 0;
  for (const auto& [kind, count] : row.score->causes)
    of_beliefs += is_about_belief(kind.second) ? static_cast<double>(count) : 0;
  std::vector<std::string> reasons =
      fit::explain_defects(*scene.world, *scene.frames, *judged.sensor, judged.sense, monitor,
                           1 - of_beliefs / static_cast<double>(row.score->defects(row.claim == Claim::kExact)));
  reasons.push_back(std::move(cause));
  for (const std::string& reason : reasons) findings.diagnoses.push_back(fmt::format("{}: {}", sensor, reason));
}

/// Acts alone are taken to be on sight.
std::vector<Sense> senses_reported_in_trace(const Scenario& scenario) {
  refuse_misnamed_reports(open_trace_table(scenario));
  const TraceReader trace(open_trace_table(scenario), scenario);
  if (!trace.has(kSees) && !trace.has(kHears) && !trace.has(kReacts)) {
    throw Error(
        fmt::format("{0} has no sees, hears or reacts column, so there is nothing to judge; add one, or replay "
                    "its movement with: sensebench run --trace {1}",
                    scenario.trace->file.text, shell_word(scenario.trace->file.text)));
  }
  if (!trace.has(kHears)) return {Sense::kSight};
  return trace.has(kSees) ? std::vector{Sense::kSight, Sense::kHearing} : std::vector{Sense::kHearing};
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
                           Findings& findings, Monitor& monitor, Recordings* kept) {
  Comparison comparison = describe_comparison(case_name, scenario, scene, sensors);
  for (const SensorSpec& sensor : sensors) {
    const auto warning =
        outdated_plugin_warning(sensor, scenario, scene.trace != nullptr ? &scene.trace->survey() : nullptr);
    if (warning && std::ranges::count(findings.warnings, *warning) == 0) findings.warnings.push_back(*warning);
  }
  Recordings recorded(sensors.size());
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
  for (std::size_t i = 0; i < sensors.size() && judging->diagnosis && !judging->only; ++i) {
    const Row& row = comparison.rows[i];
    const bool is_faulty =
        plugin::is_path(row.key.strategy) && row.score && row.score->defects(row.claim == Claim::kExact) > 0;
    // One diagnosis of a plug-in will do for every crowd and schedule.
    const auto is_its_own = [&](const std::string& line) {
      return line.starts_with(fmt::format("{} by {}", row.key.sense, row.key.strategy));
    };
    if (is_faulty && std::ranges::none_of(findings.diagnoses, is_its_own))
      diagnose_row(row, scene, judged[i], findings, monitor);
  }
  if (kept != nullptr) *kept = std::move(recorded);
  return comparison;
}

Comparison judge_reports(const std::string& case_name, const Scenario& scenario, const Scene& scene,
                         std::span<const Sense> senses, const JudgingOptions& judging, Findings& findings,
                         Monitor& monitor) {
  std::array<std::optional<TraceSensor>, kOpen> columns;
  const auto sensor_of = [&](TraceList column) -> Sensor* {
    return scene.trace->has(column) ? &columns[column].emplace(*scene.trace, column, *scenario.trace) : nullptr;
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
  for (std::size_t i = 0; i < senses.size() && judging.diagnosis && !judging.only; ++i) {
    Findings checked;
    check_trace_row(comparison.rows[i], scenario, checked);
    if (!checked.failures.empty()) diagnose_row(comparison.rows[i], scene, judged[i], findings, monitor);
  }
  const auto is_silent = [](const Row& row) { return row.score && row.score->judged() == 0; };
  if (judging.only || !std::ranges::all_of(comparison.rows, is_silent)) return comparison;
  for (std::size_t i = 0; i < senses.size(); ++i)
    comparison.rows[i].close_calls = count_close_calls(*scene.world, *scene.frames, senses[i]);
  return comparison;
}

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
    Recordings recordings;
    Comparison& comparison = comparisons.emplace_back(
        measure_sensors(case_name, scenario, scene, sensors, options.judging, findings, monitor, &recordings));
    // Any run may become a baseline.
    if (options.geometry == nullptr && has_geometry_in_files(scenario.level)) {
      write_cached(scene_file_name(comparison.level_hash, comparison.navmesh_hash),
                   pack_scene(scene.world->level(), scene.world->navmesh()));
    }
    add_budget_figures(comparison, scenario);
    for (const Row& row : comparison.rows) check_row(row, scenario, findings);
    if (options.after_judging) options.after_judging(scenario, scene, std::move(recordings), comparison);
  }
  // A lone pair that neither side reports is an answer too: it is what a mended phantom looks like.
  if (!options.judging.only) check_something_was_judged(case_name, comparisons, findings);
  return comparisons;
}

Comparison judge_trace(const std::string& case_name, const Scenario& scenario, const ComparisonOptions& options,
                       Findings& findings, Monitor& monitor) {
  const std::vector<Sense> senses = senses_reported_in_trace(scenario);
  const Scene scene = load_scene(scenario, 0, senses.back() == Sense::kHearing, monitor, options.geometry);
  if (!options.judging.only) check_sees_is_no_event_log(*scene.world, *scene.trace, scenario.trace->file.text, monitor);
  Comparison comparison = judge_reports(case_name, scenario, scene, senses, options.judging, findings, monitor);
  add_budget_figures(comparison, scenario);
  if (options.after_judging) options.after_judging(scenario, scene, {}, comparison);
  return comparison;
}

}  // namespace sensebench
