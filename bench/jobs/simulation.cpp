#include "bench/jobs/simulation.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "bench/frames/ground_note.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/jobs/sides.hpp"
#include "bench/level/level_loader.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

PlayRecord play_through(play::Play& game, const std::function<void()>& after_tick) {
  PlayRecord record;
  for (std::uint32_t tick = 0; tick < game.ticks(); ++tick) {
    record.observers_present += static_cast<double>(game.at(tick).observers.size());
    after_tick();
  }
  record.observers_present /= game.ticks();
  record.outcomes = game.outcomes();
  record.movement = game.state().movement().record();
  record.decision_hash = game.decision_hash();
  record.times = game.times();
  return record;
}

void play_side(Side& side, bool followed, const Simulation& simulation, Scenario scenario,
               const SimulationOptions& options, Monitor& monitor) {
  if (side.is_reference) scenario.threads = {static_cast<std::uint32_t>(Workers::cores())};
  const std::string step = "playing " + row_name(side.key);
  const std::uint64_t first_seed = scenario.seed;
  const double all_ticks = static_cast<double>(scenario.threads.size() * scenario.play->seeds) * scenario.ticks;
  double ticks_done = 0;
  for (const std::uint32_t threads : scenario.threads) {
    const Workers workers(threads);
    std::vector<PlayRecord>& records = threads == scenario.threads.front() ? side.plays : side.replays;
    for (scenario.seed = first_seed; scenario.seed < first_seed + scenario.play->seeds; ++scenario.seed) {
      play::Play game(*simulation.world, scenario, simulation.comparison.crowd, side.senses, workers);
      play::TelemetryOptions telemetry = options.telemetry;
      telemetry.mismatches = options.with_reference && !side.is_reference;
      std::optional<play::Spectator> spectator;
      if (side.plays.empty()) spectator.emplace(game, simulation.grid, telemetry);

      PlayRecord record = play_through(game, [&] {
        monitor.progress(step, ++ticks_done / all_ticks);
        if (spectator) spectator->watch();
        if (spectator && followed && options.follow) options.follow(game);
      });
      record.seed = scenario.seed;
      record.threads = threads;
      records.push_back(std::move(record));
      if (spectator) side.telemetry = std::move(*spectator).finish();
    }
  }
}

void check_replays(const Side& side, Findings& findings) {
  for (std::size_t i = 0; i < side.replays.size(); ++i) {
    const PlayRecord& first = side.plays[i % side.plays.size()];
    const PlayRecord& again = side.replays[i];
    if (again.decision_hash == first.decision_hash && again.outcomes == first.outcomes) continue;
    findings.failures.push_back(fmt::format("{} played seed {} otherwise on {} threads than on {}", row_name(side.key),
                                            again.seed, again.threads, first.threads));
    return;
  }
}

void check_movement(const Side& side, const MovementSpec& spec, Findings& findings) {
  const play::MovementRecord all = movement_of(side);
  if (all.late_paths > 0) {
    findings.failures.push_back(
        fmt::format("{} breaks the path budget: {} of {} paths took over {} ticks, and the slowest {}. To mend it: the "
                    "busiest tick asked for {} nodes, so raise play.planning_nodes from {} toward that",
                    row_name(side.key), all.late_paths, all.paths, spec.path_ticks, all.longest_wait_ticks,
                    all.most_nodes_asked, spec.planning_nodes));
  }
  if (all.sharp_turns > 0) {
    findings.failures.push_back(
        fmt::format("{} breaks the turn budget of {} degrees a second {} times, with up to {:.4g}", row_name(side.key),
                    spec.turn_deg_per_s, all.sharp_turns, all.sharpest_turn_deg_per_s));
  }
}

Estimate estimate_from(const std::vector<double>& values) {
  Estimate estimate{.seeds = values.size()};
  if (!values.empty()) estimate.mean = mean_of(values);
  if (values.size() > 1) estimate.interval = interval_of_mean(values);
  return estimate;
}

}  // namespace

Simulation simulate(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd,
                    const SimulationOptions& options, Findings& findings, Monitor& monitor) {
  std::vector<Side> sides = choose_sides(scenario, options.selection, options.with_reference);
  if (crowd == 0 && std::ranges::none_of(scenario.placements, observes, &Placement::role))
    throw Error(fmt::format("nobody in {} senses anything; set agents, or place an observer", case_name));

  const Workers one_thread;
  Scene scene{.world = build_world(scenario, crowd, true, monitor), .crowd = crowd};
  monitor.inform(crowd_ground_note(*scene.world, scenario));
  scene.frames = std::make_unique<play::Play>(*scene.world, scenario, crowd, play::Senses{}, one_thread);
  Simulation simulation{.grid = {scene.world->navmesh(), crowd_ground(*scene.world, scenario.crowd)},
                        .comparison = describe_comparison(case_name, scenario, scene, {})};
  scene.frames.reset();
  simulation.world = std::move(scene.world);

  for (Side& side : sides) {
    side.key.case_name = case_name;
    side.key.level = simulation.comparison.level;
    side.key.agents = simulation.comparison.agents;
    try {
      play_side(side, &side == &sides.front(), simulation, scenario, options, monitor);
    } catch (const StrategyFailure& failure) {
      findings.errors.push_back(fmt::format("{}: {}", row_name(side.key), failure.what()));
      continue;
    }
    check_replays(side, findings);
    check_movement(side, scenario.play->movement, findings);
    simulation.comparison.rows.push_back({.key = side.key});
    simulation.sides.push_back(std::move(side));
  }
  return simulation;
}

play::MovementRecord movement_of(const Side& side) {
  play::MovementRecord all;
  for (const PlayRecord& each : side.plays) all += each.movement;
  return all;
}

Estimate estimate_of(const Side& side, std::size_t outcome) {
  std::vector<double> values;
  for (const PlayRecord& each : side.plays) {
    if (const std::optional<double> value = each.outcomes[outcome].value) values.push_back(*value);
  }
  Estimate estimate = estimate_from(values);
  // No count or time is below 0.
  if (estimate.interval) estimate.interval->low = std::max(estimate.interval->low, 0.0);
  return estimate;
}

Estimate difference_of(const Side& side, const Side& reference, std::size_t outcome) {
  std::vector<double> differences;
  for (std::size_t seed = 0; seed < side.plays.size(); ++seed) {
    const std::optional<double> own = side.plays[seed].outcomes[outcome].value;
    const std::optional<double> other = reference.plays[seed].outcomes[outcome].value;
    if (own && other) differences.push_back(*own - *other);
  }
  return estimate_from(differences);
}

}  // namespace sensebench
