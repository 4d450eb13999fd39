#pragma once

#include <string>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/sensors/sensor.hpp"
#include "bench/system/monitor.hpp"
#include "core/model/world.hpp"

namespace sensebench::fit {

/// Tries one change to the world's rule after another, and says which explain the most of a sensor's defects: "the
/// angle is 180°, not 90°: that explains 98% of the defects". It says nothing where no change stands out.
///
/// Only `share_of_pairs` of the defects are wrong answers about pairs, and the rest are beyond any rule.
std::vector<std::string> explain_defects(const World& world, FrameSource& frames, Sensor& sensor, Sense sense,
                                         Monitor& monitor, double share_of_pairs = 1);

}  // namespace sensebench::fit
