#include "bench/gate/paired.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/gate/worker.hpp"
#include "bench/jobs/cases.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/system/stopwatch.hpp"
#include "bench/system/system.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

Setting settings_for_worker(Setting settings, std::uint32_t crowd, std::uint32_t threads) {
  settings.set("agents", Setting::of_number(crowd, "the gate"));
  settings.set("threads", Setting::of_number(threads, "the gate"));
  return settings;
}

std::vector<GateCheck> time_sensor(const Setting& settings, const Comparison& comparison, const SensorSpec& sensor,
                                   std::uint32_t threads, const PairedOptions& options, const TimingRules& rules) {
  // Two cores are seldom equally fast: one may share its silicon with a neighbour.
  std::optional<CorePin> pin;
  if (threads == 1) pin.emplace();
  const auto start_worker = [&](const std::filesystem::path& program, const std::string& strategy) {
    std::vector<std::string> flags{fmt::format("--{}", name_of(sensor.sense)), strategy, "--schedule", sensor.schedule};
    flags.insert(flags.end(), options.worker_flags.begin(), options.worker_flags.end());
    return std::make_shared<GateWorker>(program, flags, settings_for_worker(settings, comparison.crowd, threads));
  };
  bool same_frames = true;
  const auto start = [&] {
    const auto baseline = start_worker(options.old_program, options.old_strategy.value_or(sensor.spec));
    const auto candidate = start_worker(own_program(), sensor.spec);
    same_frames = baseline->frames_hash() == candidate->frames_hash();
    return TimedPair{[baseline] { return baseline->play_tick(); }, [candidate] { return candidate->play_tick(); },
                     std::max(comparison.ticks - 1, 1U)};
  };
  std::vector<GateCheck> checks = compare_times(start, rules, steady_seconds);
  if (!same_frames) {
    checks.resize(1);
    checks.front().verdict = GateVerdict::kInconclusive;
    checks.front().message =
        "the two builds make different frames of this scenario, so their times are not for the same work";
  }
  return checks;
}

}  // namespace

std::size_t count_comparisons(std::span<const Case> cases, const Selection& selection) {
  const auto comparisons_of = [&](const Case& each) -> std::size_t {
    try {
      const Scenario scenario = read_scenario(each.settings);
      return choose_sensors(scenario, selection).size() * scenario.agents.size() * scenario.threads.size();
    } catch (const Error&) {
      return 0;
    }
  };
  std::size_t count = 0;
  for (const Case& each : cases) count += comparisons_of(each);
  return count;
}

Results time_in_pairs(std::span<const Case> cases, const PairedOptions& options, GateOutcome& outcome,
                      Monitor& monitor) {
  const auto comparisons = static_cast<double>(std::max<std::size_t>(options.comparisons, 1));
  double done = 0;
  return run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& /*findings*/) {
    const std::vector<SensorSpec> sensors = choose_sensors(scenario, options.selection);
    TimingRules rules = options.rules;
    rules.risk /= comparisons;
    rules.seed = scenario.seed;
    for (const std::uint32_t crowd : scenario.agents) {
      // This scene also leaves the navmesh in the cache, for the workers.
      const Comparison& comparison = result.comparisons.emplace_back(describe_comparison(
          result.name, scenario, load_scene(scenario, crowd, any_hears(sensors), monitor), sensors));
      for (std::size_t i = 0; i < sensors.size(); ++i) {
        for (const std::uint32_t threads : scenario.threads) {
          monitor.progress("timing " + row_name(comparison.rows[i].key), done++ / comparisons);
          for (GateCheck& check : time_sensor(result.settings, comparison, sensors[i], threads, options, rules)) {
            check.key = comparison.rows[i].key;
            check.threads = threads;
            if (threads > 1) check.message = fmt::format("on {} threads {}", threads, check.message);
            outcome.checks.push_back(std::move(check));
          }
        }
      }
    }
  });
}

}  // namespace sensebench
