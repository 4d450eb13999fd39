#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/games/game.hpp"
#include "bench/sensors/live_sensor.hpp"
#include "core/base/hash.hpp"

namespace sensebench::play {

/// What a play's agents sense with. Without a strategy for a sense, nobody has that sense.
struct Senses {
  std::optional<SensorSpec> sight;
  std::optional<SensorSpec> hearing;
};

/// The reference for each sense that one of the scenario's kinds has.
Senses reference_senses(const Scenario& scenario);

/// What a play has taken. None of it counts what a strategy says is not its own, such as a plug-in's traffic.
struct PlayTimes {
  double play_s = 0;  ///< Sensing, deciding and moving.
  double cpu_s = 0;
  double sensing_s = 0;  ///< The part of `play_s` in the strategies and the schedule.
};

/// One game from one seed, in which the agents act on what the strategies tell them. Threads serve the strategies
/// alone, so their number changes nothing.
class Play final : public FrameSource {
 public:
  /// The scenario has a play, and the world a navmesh. It keeps a reference to both, and to the workers.
  Play(const World& world, const Scenario& scenario, std::uint32_t crowd, Senses senses, const Workers& workers);

  std::uint32_t ticks() const override { return scenario_.ticks; }
  Pace pace() const override { return {1 / scenario_.tick_hz, 1 / scenario_.tick_hz}; }
  std::string name_of(AgentId id) const override { return state_->name_of(id); }

  const GameState& state() const { return *state_; }
  bool has(Sense sense) const { return (sense == Sense::kSight ? senses_.sight : senses_.hearing).has_value(); }
  /// What the agents believed in the latest frame, held percepts included; sorted.
  std::vector<Percept> beliefs(Sense sense) const;

  std::vector<Figure> outcomes() const { return game_->outcomes(); }
  /// Covers what every agent did on every tick, and where.
  std::uint64_t decision_hash() const { return decisions_.value(); }
  const PlayTimes& times() const { return times_; }

 private:
  void rewind() override;
  /// Makes a frame, which the agents then sense and act on.
  const Frame& next() override;
  const Looks& sense_with(std::optional<LiveSensor>& sensor);

  const World& world_;
  const Scenario& scenario_;
  std::uint32_t crowd_;
  Senses senses_;
  const Workers& workers_;

  std::optional<GameState> state_;
  std::unique_ptr<Game> game_;
  std::optional<LiveSensor> sight_;
  std::optional<LiveSensor> hearing_;
  Hasher decisions_;
  PlayTimes times_;
};

}  // namespace sensebench::play
