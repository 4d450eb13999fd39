#include "bench/report/terminal/play_report.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/report/terminal/summary.hpp"
#include "bench/text/csv.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

std::string strategy_or_none(const std::optional<SensorSpec>& sensor) { return sensor ? sensor->strategy : "none"; }

void add_estimate(std::vector<Cell>& cells, const Estimate& estimate) {
  const std::optional<Interval>& interval = estimate.interval;
  cells.insert(cells.end(), {estimate.mean, interval ? interval->low : Cell(), interval ? interval->high : Cell()});
}

void add_outcome_rows(Csv& csv, const Side& side, const Side* reference) {
  for (std::size_t outcome = 0; outcome < side.plays.front().outcomes.size(); ++outcome) {
    const Estimate own = estimate_of(side, outcome);
    const Estimate difference = reference != nullptr ? difference_of(side, *reference, outcome) : Estimate{};
    std::vector<Cell> cells{strategy_or_none(side.senses.sight), strategy_or_none(side.senses.hearing),
                            side.plays.front().outcomes[outcome].name, own.seeds};
    add_estimate(cells, own);
    add_estimate(cells, reference != nullptr ? estimate_of(*reference, outcome) : Estimate{});
    add_estimate(cells, difference);
    cells.push_back(difference.interval ? difference.excludes_zero() : Cell());
    std::string by_seed;
    for (const PlayRecord& each : side.plays) {
      const std::optional<double> value = each.outcomes[outcome].value;
      by_seed += (by_seed.empty() ? "" : " ") + (value ? Cell(*value).text() : "none");
    }
    cells.emplace_back(by_seed);
    csv.add(side.key, cells);
  }
}

void add_play_rows(Csv& csv, const Comparison& comparison, const RowKey& key, std::span<const PlayRecord> plays) {
  const double simulated_s = comparison.ticks * comparison.tick_s;
  for (const PlayRecord& each : plays) {
    const play::MovementRecord& moves = each.movement;
    csv.add(key, {each.seed, each.threads, simulated_s, each.times.play_s, each.times.cpu_s, each.times.sensing_s,
                  simulated_s / std::max(each.times.play_s, 1e-9), each.observers_present, moves.paths,
                  moves.late_paths, moves.longest_wait_ticks, moves.most_nodes_asked, moves.stuck, moves.sharp_turns,
                  moves.sharpest_turn_deg_per_s, hash_text(each.decision_hash)});
  }
}

void add_position_rows(Csv& csv, const World& world, const Side& side) {
  const auto to_mm = [](float value) { return std::round(widen(value) * 1000) / 1000 + 0.0; };
  for (const auto& [time_s, name, agent, doing] : side.telemetry.positions) {
    csv.add(side.key, {time_s, name, world.kind_of(agent).name, to_mm(agent.feet.x), to_mm(agent.feet.y),
                       to_mm(agent.feet.z), to_mm(agent.gaze.x), to_mm(agent.gaze.y), to_mm(agent.gaze.z), doing});
  }
}

std::string outcome_text(double value) {
  return value == std::round(value) ? fmt::format("{:.0f}", value) : three_digits(value);
}

void print_side(const Side& side, const Side* reference, const Comparison& comparison, Console& console) {
  std::vector<std::vector<Span>> rows{{{sensor_name(side.key)}, {"a play"}}};
  if (reference != nullptr) rows.front().insert(rows.front().end(), {{"reference"}, {"difference"}});
  for (std::size_t outcome = 0; outcome < side.plays.front().outcomes.size(); ++outcome) {
    std::vector<Span>& cells = rows.emplace_back();
    cells.push_back({std::string(side.plays.front().outcomes[outcome].name)});
    cells.push_back({mean_and_interval(estimate_of(side, outcome))});
    if (reference == nullptr) continue;
    const Estimate difference = difference_of(side, *reference, outcome);
    cells.push_back({mean_and_interval({.mean = estimate_of(*reference, outcome).mean})});
    cells.push_back({mean_and_interval(difference, true) + (difference.excludes_zero() ? " *" : "  "),
                     difference.excludes_zero() ? Tone::kWarning : Tone::kFaint});
  }
  console.line();
  console.table(rows);

  const double slowest_s =
      std::ranges::max(side.plays, {}, [](const PlayRecord& each) { return each.times.play_s; }).times.play_s;
  const play::MovementRecord moves = movement_of(side);
  console.line(fmt::format("  {}x real time at the slowest; paths within {}; turns up to {:.0f} degrees a second",
                           three_digits(comparison.ticks * comparison.tick_s / std::max(slowest_s, 1e-9)),
                           counted(moves.longest_wait_ticks, "tick"), moves.sharpest_turn_deg_per_s),
               Tone::kFaint);
}

}  // namespace

std::string mean_and_interval(const Estimate& estimate, bool with_signs) {
  const auto text = [&](double value) {
    return (value < 0 ? "-" : (value > 0 && with_signs ? "+" : "")) + outcome_text(std::abs(value));
  };
  if (!estimate.mean) return "none";
  if (!estimate.interval || estimate.interval->low == estimate.interval->high) return text(*estimate.mean);
  return fmt::format("{} ({} to {})", text(*estimate.mean), text(estimate.interval->low),
                     text(estimate.interval->high));
}

void print_outcomes(std::span<const Simulation> simulations, Console& console) {
  for (const Simulation& simulation : simulations) {
    if (simulation.sides.empty()) continue;
    const Side& first = simulation.sides.front();
    console.line(heading_of(first.key.case_name, simulation.comparison) + ", " + counted(first.plays.size(), "seed"),
                 Tone::kStrong);
    const Side* reference = first.is_reference ? nullptr : simulation.reference();
    for (const Side& side : simulation.sides) {
      if (&side != reference) print_side(side, reference, simulation.comparison, console);
    }
    console.line();
  }
  if (std::ranges::any_of(simulations,
                          [](const Simulation& s) { return s.sides.size() > 1 && s.sides[0].plays.size() > 1; }))
    console.line("Brackets hold 95% intervals over the seeds, and * marks a difference whose interval leaves out 0.",
                 Tone::kFaint);
}

void add_play_files(std::span<const Simulation> simulations, ResultFolder& folder) {
  Csv outcomes =
      Csv::keyed({"sight", "hearing", "outcome", "seeds", "mean", "low", "high", "reference_mean", "reference_low",
                  "reference_high", "difference", "difference_low", "difference_high", "differs", "by_seed"});
  Csv plays = Csv::keyed({"seed", "threads", "simulated_s", "play_s", "cpu_s", "sensing_s", "times_real_time",
                          "observers_present", "paths", "late_paths", "path_wait_ticks_max", "planning_nodes_max",
                          "stuck", "sharp_turns", "turn_deg_per_s_max", "decision_hash"});
  Csv positions = Csv::keyed({"time_s", "id", "kind", "x", "y", "z", "fx", "fy", "fz", "doing"});
  for (const Simulation& simulation : simulations) {
    for (const Side& side : simulation.sides) {
      add_outcome_rows(outcomes, side, simulation.reference());
      add_play_rows(plays, simulation.comparison, side.key, side.plays);
      add_play_rows(plays, simulation.comparison, side.key, side.replays);
      add_position_rows(positions, *simulation.world, side);
    }
  }
  folder.add("outcomes.csv", outcomes.text());
  folder.add("plays.csv", plays.text());
  folder.add("positions.csv", positions.text());
}

}  // namespace sensebench
