#include "bench/sensors/live_sensor.hpp"

#include <algorithm>

#include "bench/system/stopwatch.hpp"

namespace sensebench {

LiveSensor::LiveSensor(const SensorSpec& spec, const World& world, const Workers& workers, Pace pace) {
  setup_ms_ = milliseconds_of([&] {
    strategy_ = spec.factory.make(world, workers);
    schedule_ = spec.schedule_factory.make(pace);
  });
  setup_ms_ -= strategy_->overhead_ms();
}

const Looks& LiveSensor::answer(const Frame& frame) {
  const double overhead_before_ms = strategy_->overhead_ms();
  const double whole_ms = milliseconds_of([&] { cost_.work = schedule_->tick(frame, *strategy_, looks_); });
  cost_.ms = std::max(whole_ms - (strategy_->overhead_ms() - overhead_before_ms), 0.0);
  cost_.looks = looks_.observers.size();
  return looks_;
}

}  // namespace sensebench
