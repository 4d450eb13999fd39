#include <algorithm>
#include <cmath>

#include "bench/report/result_files.hpp"
#include "bench/results/tables.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

struct PlayRow {
  RowKey key;
  PlayRecord record;
  double simulated_s = 0;

  void columns(Columns& column) {
    column("seed", record.seed);
    column("threads", record.threads);
    column("simulated_s", simulated_s);
    column("play_s", record.times.play_s);
    column("cpu_s", record.times.cpu_s);
    column("sensing_s", record.times.sensing_s);
    column.write_only("times_real_time", simulated_s / std::max(record.times.play_s, 1e-9));
    column("observers_present", record.observers_present);
    column("paths", record.movement.paths);
    column("late_paths", record.movement.late_paths);
    column("path_wait_ticks_max", record.movement.longest_wait_ticks);
    column("planning_nodes_max", record.movement.most_nodes_asked);
    column("stuck", record.movement.stuck);
    column("sharp_turns", record.movement.sharp_turns);
    column("turn_deg_per_s_max", record.movement.sharpest_turn_deg_per_s);
    column.write_only("decision_hash", hash_text(record.decision_hash));
  }
};

struct PositionRow {
  RowKey key;
  play::Position position;
  std::string kind;

  void columns(Columns& column) {
    // Adding 0 turns -0 into 0.
    const auto to_mm = [](float value) { return std::round(widen(value) * 1000) / 1000 + 0.0; };
    column("time_s", position.time_s);
    column("id", position.name);
    column("kind", kind);
    column.write_only("x", to_mm(position.agent.feet.x));
    column.write_only("y", to_mm(position.agent.feet.y));
    column.write_only("z", to_mm(position.agent.feet.z));
    column.write_only("fx", to_mm(position.agent.gaze.x));
    column.write_only("fy", to_mm(position.agent.gaze.y));
    column.write_only("fz", to_mm(position.agent.gaze.z));
    column.write_only("doing", position.doing);
  }
};

OutcomeRow outcome_row(const Lineup& lineup, const Lineup* reference, std::size_t outcome) {
  OutcomeRow row{.key = lineup.key,
                 .sight = lineup.senses.sight ? lineup.senses.sight->strategy : "none",
                 .hearing = lineup.senses.hearing ? lineup.senses.hearing->strategy : "none",
                 .outcome = std::string(lineup.plays.front().outcomes[outcome].name),
                 .own = estimate_of(lineup, outcome)};
  if (reference != nullptr) {
    row.reference = estimate_of(*reference, outcome);
    row.difference = difference_of(lineup, *reference, outcome);
  }
  if (row.difference.interval) row.differs = row.difference.excludes_zero();
  for (const PlayRecord& each : lineup.plays) {
    const std::optional<double> value = each.outcomes[outcome].value;
    row.by_seed += (row.by_seed.empty() ? "" : " ") + (value ? Cell(*value).text() : "none");
  }
  return row;
}

}  // namespace

void add_play_files(std::span<const Simulation> simulations, ResultFolder& folder) {
  TableWriter<OutcomeRow> outcomes;
  TableWriter<PlayRow> plays;
  TableWriter<PositionRow> positions;
  for (const Simulation& simulation : simulations) {
    const double simulated_s = simulation.comparison.ticks * simulation.comparison.tick_s;
    for (const Lineup& lineup : simulation.lineups) {
      for (std::size_t outcome = 0; outcome < lineup.plays.front().outcomes.size(); ++outcome)
        outcomes.add(outcome_row(lineup, simulation.reference(), outcome));
      for (const PlayRecord& each : lineup.plays) plays.add({lineup.key, each, simulated_s});
      for (const PlayRecord& each : lineup.replays) plays.add({lineup.key, each, simulated_s});
      for (const play::Position& position : lineup.telemetry.positions)
        positions.add({lineup.key, position, simulation.world->kind_of(position.agent).name});
    }
  }
  folder.add(OutcomeRow::kFile, outcomes.text());
  folder.add("plays.csv", plays.text());
  folder.add("positions.csv", positions.text());
}

}  // namespace sensebench
