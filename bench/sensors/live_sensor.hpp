#pragma once

#include <cstddef>
#include <memory>

#include "bench/sensors/sensor.hpp"
#include "bench/sensors/sensor_spec.hpp"

namespace sensebench {

/// What one tick took.
struct TickCost {
  double ms = 0;
  Work work;
  std::size_t looks = 0;  ///< Observers whose turn it was.
};

/// A fresh strategy, its schedule and a clock. This is the only place where the harness makes or ticks a strategy.
class LiveSensor final : public Sensor {
 public:
  /// It keeps references to the world and the workers.
  LiveSensor(const SensorSpec& spec, const World& world, const Workers& workers, Pace pace);

  const Looks& answer(const Frame& frame) override;

  /// Of the latest tick.
  const Looks& looks() const { return looks_; }
  const TickCost& cost() const { return cost_; }

  double setup_ms() const { return setup_ms_; }
  std::optional<double> anchors_ms() const { return strategy_->anchors_ms(); }
  std::size_t memory_bytes() const { return strategy_->memory_bytes(); }
  /// Whether the times leave out work that is not the strategy's own, such as reaching a plug-in's process. If so, this
  /// process's CPU time says nothing about the strategy.
  bool has_overhead() const { return strategy_->overhead_ms() != 0; }

 private:
  std::unique_ptr<Strategy> strategy_;
  std::unique_ptr<Schedule> schedule_;
  double setup_ms_ = 0;
  Looks looks_;
  TickCost cost_;
};

}  // namespace sensebench
