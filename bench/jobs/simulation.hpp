#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/games/telemetry.hpp"
#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

/// One play, from one seed.
struct PlayRecord {
  std::uint64_t seed = 0;
  std::uint32_t threads = 1;
  std::vector<play::Figure> outcomes;
  play::MovementRecord movement;
  std::uint64_t decision_hash = 0;
  double observers_present = 0;  ///< The mean over the ticks.
  play::PlayTimes times;
};

/// A choice of sight and hearing, and how the plays went with it.
struct Lineup {
  RowKey key;
  play::Senses senses;
  bool is_reference = false;
  std::vector<PlayRecord> plays;    ///< By seed, on the first number of threads.
  std::vector<PlayRecord> replays;  ///< On the others.
  play::Telemetry telemetry;        ///< Of the first seed.
};

/// One case at one crowd size.
struct Simulation {
  std::shared_ptr<const World> world;
  play::FloorGrid grid;
  Comparison comparison;
  std::vector<Lineup> lineups;  ///< The reference is the last, if it played.

  const Lineup* reference() const {
    return !lineups.empty() && lineups.back().is_reference ? &lineups.back() : nullptr;
  }
};

struct SimulationOptions {
  Selection selection;  ///< From the flags.
  bool with_reference = true;
  play::TelemetryOptions telemetry;
  /// Called after every tick of the first lineup's first play.
  std::function<void(const play::Play&)> follow;
};

/// Plays each of choose_lineups() from every seed, and checks the movement budgets.
Simulation simulate(const std::string& case_name, const Scenario& written, std::uint32_t crowd,
                    const SimulationOptions& options, Findings& findings, Monitor& monitor);

/// Over all its seeds.
play::MovementRecord movement_of(const Lineup& lineup);

Estimate estimate_of(const Lineup& lineup, std::size_t outcome);
/// Seed by seed, as plays of one seed start alike.
Estimate difference_of(const Lineup& lineup, const Lineup& reference, std::size_t outcome);

/// Every pairing of the chosen sight and hearing, and then the reference, with no plays yet. Flags win over the
/// scenario, and a sense for which neither names a strategy gets the best that there is. Keys have the sense, the
/// strategy and the schedule: those that were named or, if both or neither were, "both" and "SIGHT+HEARING".
std::vector<Lineup> choose_lineups(const Scenario& scenario, const Selection& flags, bool with_reference);

}  // namespace sensebench
