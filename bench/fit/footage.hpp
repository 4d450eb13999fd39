#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/judge/judge.hpp"
#include "bench/sensors/sensor.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench::fit {

/// One frame, with what a sensor said in it.
struct Still {
  Frame frame;
  bool follows = false;                 ///< The still before this one is the frame before.
  std::vector<std::uint32_t> looked;    ///< Into Frame::observers.
  std::vector<Percept> said;            ///< Sorted, and so is the next.
  std::vector<Percept> said_before;     ///< At each observer's last look.
  std::vector<const Agent*> by_x = {};  ///< The observers and the targets, for finding the bodies near a line.
};

/// A sensor's answers and their frames, in memory. Of a long run it keeps evenly spaced clips, so its size is bounded.
class Footage {
 public:
  Footage(FrameSource& frames, Sensor& sensor, Monitor& monitor);
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;
  ~Footage() = default;

  const std::deque<Still>& stills() const { return stills_; }
  /// The usual steps between frames, which leave out hitches.
  const Pace& pace() const { return pace_; }
  /// As Sensor::lag_s().
  std::optional<double> lag_s() const { return lag_s_; }
  double position_age_s() const { return position_age_s_; }
  /// Those of the observers, in order.
  std::vector<KindId> kinds() const;

 private:
  std::deque<Still> stills_;
  Pace pace_;
  std::optional<double> lag_s_;
  double position_age_s_;
};

/// The value that this share of the values do not exceed, or 0 if there are none.
double upper_quantile(std::vector<float> values, double share);

Reported said_of(std::span<const Percept> percepts, AgentId observer, AgentId target);
/// The percepts of one observer, among sorted ones.
std::span<const Percept> percepts_of(std::span<const Percept> percepts, AgentId observer);

}  // namespace sensebench::fit
