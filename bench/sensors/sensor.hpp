#pragma once

#include <optional>
#include <span>

#include "bench/trace/believed_position.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {

/// Anything that answers for one sense, a tick at a time: a strategy as it runs (LiveSensor), a timed pass played back
/// (RecordedSensor), or a game's own log (TraceSensor).
class Sensor {
 public:
  Sensor() = default;
  Sensor(const Sensor&) = delete;
  Sensor& operator=(const Sensor&) = delete;
  virtual ~Sensor() = default;

  /// Who looked in this frame and what they perceived, valid until the next call. Frames come in order.
  virtual const Looks& answer(const Frame& frame) = 0;
  /// For a sensor that cannot say who looked, and so lists everyone: how old its answers may be.
  virtual std::optional<double> lag_s() const { return std::nullopt; }
  /// For such a sensor of sight: how old the targets' positions are when it looks.
  virtual double position_age_s() const { return 0; }
  /// Whether it also says where its observers think their targets are.
  virtual bool has_beliefs() const { return false; }
  /// Those of the frame that it last answered for.
  virtual std::span<const BelievedPosition> beliefs() const { return {}; }
};

}  // namespace sensebench
