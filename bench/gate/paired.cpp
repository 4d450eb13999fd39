#include "bench/gate/paired.hpp"

#include <algorithm>
#include <memory>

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
  // An older build would refuse a key that it does not know, and these have no bearing on a time.
  for (const char* key : {"run", "limits", "waivers", "play"}) settings.erase(key);
  settings.set("agents", Setting::of_number(crowd, "the gate"));
  settings.set("threads", Setting::of_number(threads, "the gate"));
  return settings;
}

GateCheck hold_duel(const Setting& settings, const Heat& heat, const RowKey& key, std::uint32_t threads,
                    const PairedOptions& options, const DuelRules& rules) {
  // Two cores are seldom equally fast: one may share its silicon with a neighbour.
  std::optional<CorePin> pin;
  if (threads == 1) pin.emplace();
  const auto start_side = [&](const std::filesystem::path& program, const std::string& strategy) {
    std::vector<std::string> flags{"--" + key.sense, strategy, "--schedule", key.schedule};
    flags.insert(flags.end(), options.worker_flags.begin(), options.worker_flags.end());
    return std::make_shared<GateWorker>(program, flags, settings_for_worker(settings, heat.crowd, threads));
  };
  bool same_frames = true;
  const auto start = [&] {
    const auto old_side = start_side(options.old_program, options.old_strategy.value_or(key.strategy));
    const auto new_side = start_side(own_program(), key.strategy);
    same_frames = old_side->frames_hash() == new_side->frames_hash();
    return Duel{[old_side](std::uint32_t ticks) { return old_side->play(ticks); },
                [new_side](std::uint32_t ticks) { return new_side->play(ticks); }, std::max(heat.ticks - 1, 1U)};
  };
  GateCheck check = check_of_duel(fight_duel(start, rules, steady_seconds), rules);
  check.key = key;
  check.threads = threads;
  if (!same_frames) {
    check.verdict = GateVerdict::kInconclusive;
    check.message = "the two builds make different frames of this scenario, so their times are not for the same work";
  }
  if (threads > 1) check.message = fmt::format("on {} threads {}", threads, check.message);
  return check;
}

}  // namespace

std::size_t count_duels(std::span<const Case> cases, const Selection& selection) {
  const auto duels_of = [&](const Case& each) -> std::size_t {
    try {
      const Scenario scenario = read_scenario(each.settings);
      return choose_entrants(scenario, selection).size() * scenario.agents.size() * scenario.threads.size();
    } catch (const Error&) {
      return 0;
    }
  };
  std::size_t count = 0;
  for (const Case& each : cases) count += duels_of(each);
  return count;
}

Results time_in_pairs(std::span<const Case> cases, const PairedOptions& options, GateOutcome& outcome,
                      Monitor& monitor) {
  const auto duels = static_cast<double>(std::max<std::size_t>(options.duels, 1));
  return run_cases(cases, [&](const Scenario& scenario, CaseResult& result, Findings& /*findings*/) {
    const std::vector<Entrant> entrants = choose_entrants(scenario, options.selection);
    DuelRules rules = options.rules;
    rules.risk /= duels;
    rules.seed = scenario.seed;
    for (const std::uint32_t crowd : scenario.agents) {
      // This arena also leaves the navmesh in the cache, for the workers.
      const Heat& heat = result.heats.emplace_back(describe_heat(
          result.name, scenario, crowd, make_arena(scenario, crowd, any_hears(entrants), monitor), entrants));
      for (const Row& row : heat.rows) {
        for (const std::uint32_t threads : scenario.threads) {
          monitor.progress("timing " + row_name(row.key), static_cast<double>(outcome.checks.size()) / duels);
          outcome.checks.push_back(hold_duel(result.settings, heat, row.key, threads, options, rules));
        }
      }
    }
  });
}

}  // namespace sensebench
