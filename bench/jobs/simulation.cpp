#include "bench/jobs/simulation.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/frames/placing.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/level/level_loader.hpp"
#include "bench/sensors/outdated_plugin.hpp"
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

void play_lineup(Lineup& lineup, bool followed, const Simulation& simulation, Scenario scenario,
                 const SimulationOptions& options, Monitor& monitor) {
  if (lineup.is_reference) scenario.threads = {static_cast<std::uint32_t>(Workers::cores())};
  const std::string step = "playing " + row_name(lineup.key);
  const std::uint64_t first_seed = scenario.seed;
  const double all_ticks = static_cast<double>(scenario.threads.size() * scenario.play->seeds) * scenario.ticks;
  double ticks_done = 0;
  for (const std::uint32_t threads : scenario.threads) {
    const Workers workers(threads);
    std::vector<PlayRecord>& records = threads == scenario.threads.front() ? lineup.plays : lineup.replays;
    for (scenario.seed = first_seed; scenario.seed < first_seed + scenario.play->seeds; ++scenario.seed) {
      play::Play game(*simulation.world, scenario, simulation.comparison.crowd, lineup.senses, workers);
      play::TelemetryOptions telemetry = options.telemetry;
      telemetry.mismatches = options.with_reference && !lineup.is_reference;
      std::optional<play::Spectator> spectator;
      if (lineup.plays.empty()) spectator.emplace(game, simulation.grid, telemetry);

      PlayRecord record = play_through(game, [&] {
        monitor.progress(step, ++ticks_done / all_ticks);
        if (spectator) spectator->watch();
        if (spectator && followed && options.follow) options.follow(game);
      });
      record.seed = scenario.seed;
      record.threads = threads;
      records.push_back(std::move(record));
      if (spectator) lineup.telemetry = std::move(*spectator).finish();
    }
  }
}

void check_replays(const Lineup& lineup, Findings& findings) {
  for (std::size_t i = 0; i < lineup.replays.size(); ++i) {
    const PlayRecord& first = lineup.plays[i % lineup.plays.size()];
    const PlayRecord& again = lineup.replays[i];
    if (again.decision_hash == first.decision_hash && again.outcomes == first.outcomes) continue;
    findings.failures.push_back(fmt::format("{} played seed {} otherwise on {} threads than on {}",
                                            row_name(lineup.key), again.seed, again.threads, first.threads));
    return;
  }
}

void check_movement(const Lineup& lineup, const MovementSpec& spec, Findings& findings) {
  const play::MovementRecord all = movement_of(lineup);
  if (all.late_paths > 0) {
    findings.failures.push_back(
        fmt::format("{} breaks the path budget: {} of {} paths took over {} ticks, and the slowest {}. To mend it: the "
                    "busiest tick asked for {} nodes, so raise play.planning_nodes from {} toward that",
                    row_name(lineup.key), all.late_paths, all.paths, spec.path_ticks, all.longest_wait_ticks,
                    all.most_nodes_asked, spec.planning_nodes));
  }
  if (all.sharp_turns > 0) {
    findings.failures.push_back(
        fmt::format("{} breaks the turn budget of {} degrees a second {} times, with up to {:.4g}",
                    row_name(lineup.key), spec.turn_deg_per_s, all.sharp_turns, all.sharpest_turn_deg_per_s));
  }
}

Estimate estimate_from(const std::vector<double>& values) {
  Estimate estimate{.seeds = values.size()};
  if (!values.empty()) estimate.mean = mean_of(values);
  if (values.size() > 1) estimate.interval = interval_of_mean(values);
  return estimate;
}

/// Each way to have this sense, or the one way to do without it.
std::vector<std::optional<SensorSpec>> ways_to(Sense sense, const std::vector<SensorSpec>& sensors) {
  std::vector<std::optional<SensorSpec>> ways;
  for (const SensorSpec& sensor : sensors) {
    if (sensor.sense == sense && sensor.factory.claim != Claim::kYardstick) ways.emplace_back(sensor);
  }
  const auto first = std::ranges::find(sensors, sense, &SensorSpec::sense);
  if (ways.empty() && first != sensors.end())
    throw Error(fmt::format("{} is a yardstick, and gives no percepts to act on; name a strategy", first->strategy));
  if (ways.empty()) ways.emplace_back();
  return ways;
}

RowKey key_of_senses(const play::Senses& senses, bool sight_named, bool hearing_named) {
  const auto& [sight, hearing] = senses;
  RowKey key{.schedule = sight ? sight->schedule : "every-tick"};
  if (sight && hearing && sight_named == hearing_named) {
    key.sense = "both";
    const bool both_reference = sight->strategy == "reference" && hearing->strategy == "reference";
    key.strategy = both_reference ? "reference" : sight->strategy + "+" + hearing->strategy;
  } else {
    const SensorSpec& named = !hearing || (sight && sight_named) ? *sight : *hearing;
    key.sense = name_of(named.sense);
    key.strategy = named.strategy;
  }
  return key;
}

}  // namespace

Simulation simulate(const std::string& case_name, const Scenario& written, std::uint32_t crowd,
                    const SimulationOptions& options, Findings& findings, Monitor& monitor) {
  std::vector<Lineup> lineups = choose_lineups(written, options.selection, options.with_reference);
  if (crowd == 0 && std::ranges::none_of(written.placements, observes, &Placement::role))
    throw Error(fmt::format("nobody in {} senses anything; set agents, or place an observer", case_name));

  const Workers one_thread;
  Scene scene{.world = build_world(written, crowd, true, monitor), .crowd = crowd};
  const Scenario scenario = placed_in(*scene.world, written, monitor);
  monitor.inform(crowd_ground_note(*scene.world, scenario));
  scene.frames = std::make_unique<play::Play>(*scene.world, scenario, crowd, play::Senses{}, one_thread);
  Simulation simulation{
      .grid = play::FloorGrid(surface_of(scene.world->navmesh(), crowd_ground(*scene.world, scenario.crowd))),
      .comparison = describe_comparison(case_name, scenario, scene, {})};
  scene.frames.reset();
  simulation.world = std::move(scene.world);

  for (Lineup& lineup : lineups) {
    lineup.key.case_name = case_name;
    lineup.key.level = simulation.comparison.level;
    lineup.key.agents = simulation.comparison.agents;
    for (const std::optional<SensorSpec>& sensor : {lineup.senses.sight, lineup.senses.hearing}) {
      const auto warning = sensor ? outdated_plugin_warning(*sensor, scenario) : std::nullopt;
      if (warning && std::ranges::count(findings.warnings, *warning) == 0) findings.warnings.push_back(*warning);
    }
    try {
      play_lineup(lineup, &lineup == &lineups.front(), simulation, scenario, options, monitor);
    } catch (const StrategyFailure& failure) {
      findings.errors.push_back(fmt::format("{}: {}", row_name(lineup.key), failure.what()));
      continue;
    }
    check_replays(lineup, findings);
    check_movement(lineup, scenario.play->movement, findings);
    simulation.comparison.rows.push_back({.key = lineup.key});
    simulation.lineups.push_back(std::move(lineup));
  }
  return simulation;
}

play::MovementRecord movement_of(const Lineup& lineup) {
  play::MovementRecord all;
  for (const PlayRecord& each : lineup.plays) all += each.movement;
  return all;
}

Estimate estimate_of(const Lineup& lineup, std::size_t outcome) {
  std::vector<double> values;
  for (const PlayRecord& each : lineup.plays) {
    if (const std::optional<double> value = each.outcomes[outcome].value) values.push_back(*value);
  }
  Estimate estimate = estimate_from(values);
  // No count or time is below 0.
  if (estimate.interval) estimate.interval->low = std::max(estimate.interval->low, 0.0);
  return estimate;
}

Estimate difference_of(const Lineup& lineup, const Lineup& reference, std::size_t outcome) {
  std::vector<double> differences;
  for (std::size_t seed = 0; seed < lineup.plays.size(); ++seed) {
    const std::optional<double> own = lineup.plays[seed].outcomes[outcome].value;
    const std::optional<double> other = reference.plays[seed].outcomes[outcome].value;
    if (own && other) differences.push_back(*own - *other);
  }
  return estimate_from(differences);
}

std::vector<Lineup> choose_lineups(const Scenario& scenario, const Selection& flags, bool with_reference) {
  Selection chosen = flags;
  if (chosen.sight.empty()) chosen.sight = scenario.selection.sight;
  if (chosen.hearing.empty()) chosen.hearing = scenario.selection.hearing;
  const bool sight_named = !chosen.sight.empty();
  const bool hearing_named = !chosen.hearing.empty();
  const play::Senses by_rule = play::reference_senses(scenario);
  if (!sight_named && by_rule.sight) chosen.sight = listed_strategies(Sense::kSight, Listing::kBest);
  if (!hearing_named && by_rule.hearing) chosen.hearing = listed_strategies(Sense::kHearing, Listing::kBest);
  const std::vector<SensorSpec> sensors = choose_sensors(scenario, chosen);

  std::vector<Lineup> lineups;
  for (const std::optional<SensorSpec>& sight : ways_to(Sense::kSight, sensors)) {
    for (const std::optional<SensorSpec>& hearing : ways_to(Sense::kHearing, sensors))
      lineups.push_back(
          {.key = key_of_senses({sight, hearing}, sight_named, hearing_named), .senses = {sight, hearing}});
  }
  if (!with_reference) return lineups;

  Lineup reference{.key = {.sense = lineups.front().key.sense, .strategy = "reference", .schedule = "every-tick"},
                   .is_reference = true};
  if (lineups.front().senses.sight) reference.senses.sight = by_rule.sight;
  if (lineups.front().senses.hearing) reference.senses.hearing = by_rule.hearing;
  std::erase_if(lineups, [&](const Lineup& lineup) { return lineup.key == reference.key; });
  lineups.push_back(reference);
  return lineups;
}

}  // namespace sensebench
