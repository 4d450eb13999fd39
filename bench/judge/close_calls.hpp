#pragma once

#include <cstdint>

#include "bench/frames/frame_source.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// Counts the pairs, over all frames, that the rule only just fails to perceive: a sound in range that does not get
/// there, or a target in a zone that is hidden by cover, a body, a blocker or a material. A sensor that is silent about
/// these has been checked for something. A target wholly behind a wall is not one, as that is what a misplaced trace
/// gives.
std::uint64_t count_close_calls(const World& world, FrameSource& frames, Sense sense);

}  // namespace sensebench
