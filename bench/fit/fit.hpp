#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/fit/traits.hpp"
#include "bench/frames/frame_source.hpp"
#include "bench/sensors/sensor.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench::fit {

/// A trait of the fitted rule, and how sure the trace makes it.
struct Estimate {
  Trait trait;
  std::optional<Interval> interval = {};  ///< Of a number. The high end is infinite if nothing in the trace bounds it.
  std::string doubt = {};                 ///< Empty if it is settled, and otherwise what else the trace allows.
};

/// What one kind's sensor does for one sense.
struct SenseFit {
  KindId kind = 0;
  Sense sense = Sense::kSight;
  bool perceives = false;  ///< If not, there is no rule to find.
  bool grades = false;
  Hypothesis rule;
  double lag_s = 0;  ///< How old its answers get.
  std::vector<Estimate> estimates = {};
  std::vector<std::string> differences = {};  ///< From the scenario's rule, if one was meant.
};

/// Finds the rule that each kind follows: of sight, and then of hearing. A sense that is not recorded has no sensor.
/// With `is_meant`, the world's rule is what the user believes, and not a mere default.
std::vector<SenseFit> fit_rules(const World& world, FrameSource& frames, Sensor* sight, Sensor* hearing, bool is_meant,
                                Monitor& monitor);

}  // namespace sensebench::fit
