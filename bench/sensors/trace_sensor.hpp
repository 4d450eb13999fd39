#pragma once

#include <numeric>
#include <optional>

#include "bench/sensors/sensor.hpp"
#include "bench/trace/trace.hpp"

namespace sensebench {

/// One of a trace's columns of reports: `sees`, `hears` or `reacts`.
class TraceSensor final : public Sensor {
 public:
  /// It keeps a reference to the trace, which must be the source of the frames.
  TraceSensor(const Trace& trace, TraceList column, const TraceSpec& spec)
      : trace_(trace), column_(column), lag_s_(spec.lag_s), position_age_s_(spec.position_age_s) {}

  const Looks& answer(const Frame& frame) override {
    looks_.observers.resize(frame.observers.size());
    std::iota(looks_.observers.begin(), looks_.observers.end(), 0U);
    looks_.percepts = trace_.reports(column_);
    return looks_;
  }
  std::optional<double> lag_s() const override { return lag_s_; }
  double position_age_s() const override { return column_ == kSees ? position_age_s_ : 0; }
  bool has_beliefs() const override { return trace_.has_beliefs(); }
  std::span<const BelievedPosition> beliefs() const override { return trace_.beliefs(); }

 private:
  const Trace& trace_;
  TraceList column_;
  double lag_s_;
  double position_age_s_;
  Looks looks_;
};

}  // namespace sensebench
