#pragma once

#include <cstdint>
#include <memory>

#include "bench/frames/frame_source.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// The frames of a play after its warm-up, with their time counted from there. Its agents sense by the reference, and
/// look ten times a second, so no strategy under test has a say in them. It is played once, here, and kept in a scratch
/// file: playing between timed ticks would warm the caches for the very rays that are timed.
std::unique_ptr<FrameSource> record_play(const World& world, const Scenario& scenario, std::uint32_t crowd,
                                         Monitor& monitor);

}  // namespace sensebench
