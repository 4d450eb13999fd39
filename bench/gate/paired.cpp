#include "bench/gate/paired.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/gate/worker.hpp"
#include "bench/measure/cases.hpp"
#include "bench/measure/heat.hpp"
#include "bench/system/core_pin.hpp"
#include "bench/system/stopwatch.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

Setting settings_for_worker(Setting settings, std::uint32_t crowd, std::uint32_t threads) {
  settings.set("agents", Setting::of_number(crowd, "the gate"));
  settings.set("threads", Setting::of_number(threads, "the gate"));
  return settings;
}

std::vector<GateCheck> time_entrant(const Setting& settings, const Heat& heat, const Entrant& entrant,
                                    std::uint32_t threads, const PairedOptions& options, const TimingRules& rules) {
  // Two cores are seldom equally fast: one may share its silicon with a neighbour.
  std::optional<CorePin> pin;
  if (threads == 1) pin.emplace();
  const auto start_worker = [&](const std::filesystem::path& program, const std::string& strategy) {
    std::vector<std::string> flags{fmt::format("--{}", name_of(entrant.sense)), strategy, "--schedule",
                                   entrant.schedule};
    flags.insert(flags.end(), options.worker_flags.begin(), options.worker_flags.end());
    return std::make_shared<GateWorker>(program, flags, settings_for_worker(settings, heat.crowd, threads));
  };
  bool same_frames = true;
  const auto start = [&] {
    const auto baseline = start_worker(options.old_program, options.old_strategy.value_or(entrant.spelling));
    const auto candidate = start_worker(own_program(), entrant.spelling);
    same_frames = baseline->frames_hash() == candidate->frames_hash();
    return TimedPair{[baseline] { return baseline->play_tick(); }, [candidate] { return candidate->play_tick(); },
                     std::max(heat.ticks - 1, 1U)};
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
      return choose_entrants(scenario, selection).size() * scenario.agents.size() * scenario.threads.size();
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
    const std::vector<Entrant> entrants = choose_entrants(scenario, options.selection);
    TimingRules rules = options.rules;
    rules.risk /= comparisons;
    rules.seed = scenario.seed;
    for (const std::uint32_t crowd : scenario.agents) {
      // This arena also leaves the navmesh in the cache, for the workers.
      const Heat& heat = result.heats.emplace_back(describe_heat(
          result.name, scenario, crowd, make_arena(scenario, crowd, any_hears(entrants), monitor), entrants));
      for (std::size_t i = 0; i < entrants.size(); ++i) {
        for (const std::uint32_t threads : scenario.threads) {
          monitor.progress("timing " + row_name(heat.rows[i].key), done++ / comparisons);
          for (GateCheck& check : time_entrant(result.settings, heat, entrants[i], threads, options, rules)) {
            check.key = heat.rows[i].key;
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
