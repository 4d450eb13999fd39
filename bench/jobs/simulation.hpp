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

/// One way to sense, and how the plays went with it.
struct Side {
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
  std::vector<Side> sides;  ///< The reference is the last, if it played.

  const Side* reference() const { return !sides.empty() && sides.back().is_reference ? &sides.back() : nullptr; }
};

struct SimulationOptions {
  Selection selection;  ///< From the flags.
  bool with_reference = true;
  play::TelemetryOptions telemetry;
  /// Called after every tick of the first side's first play.
  std::function<void(const play::Play&)> follow;
};

/// Plays each of choose_sides() from every seed, and checks the movement budgets.
Simulation simulate(const std::string& case_name, const Scenario& scenario, std::uint32_t crowd,
                    const SimulationOptions& options, Findings& findings, Monitor& monitor);

/// Over all its seeds.
play::MovementRecord movement_of(const Side& side);

Estimate estimate_of(const Side& side, std::size_t outcome);
/// Seed by seed, as plays of one seed start alike.
Estimate difference_of(const Side& side, const Side& reference, std::size_t outcome);

}  // namespace sensebench
