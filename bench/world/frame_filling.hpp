#pragma once

#include <cmath>

#include "bench/input/scenario.hpp"
#include "core/model/frame.hpp"

// What the crowd and the placed agents share in filling a frame.

namespace sensebench {

/// Whether a maker of sounds has one due on this tick. `phase` staggers the makers, 0 to 1.
inline bool sound_due(const Noises& noises, double phase, double time_s, double tick_s) {
  if (noises.interval_s <= tick_s) return true;
  const auto beats = [&](double at_s) { return std::floor(at_s / noises.interval_s + phase + 1e-9); };
  return beats(time_s) != beats(time_s - tick_s);
}

/// Adds an agent to the lists that its role calls for, with a sound of `noise_m` if that is above 0.
inline void enter(Frame& frame, const Agent& agent, Role role, float noise_m) {
  if (observes(role)) frame.observers.push_back(agent);
  if (!is_target(role)) return;
  if (noise_m > 0) frame.sounds.push_back({static_cast<std::uint32_t>(frame.targets.size()), noise_m});
  frame.targets.push_back(agent);
}

}  // namespace sensebench
