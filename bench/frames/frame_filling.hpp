#pragma once

#include <cmath>
#include <cstdint>

#include "bench/frames/surroundings.hpp"
#include "bench/scenario/scenario.hpp"
#include "core/base/angle.hpp"
#include "core/model/frame.hpp"

// What the sources of frames share in filling one.

namespace sensebench {

/// Moves a frame on to an evenly spaced tick, with nobody in it yet.
inline void begin_frame(Frame& frame, std::uint32_t tick, double tick_hz) {
  frame.tick = tick;
  frame.time_s = tick / tick_hz;
  frame.observers.clear();
  frame.targets.clear();
  frame.sounds.clear();
  frame.emitters.clear();
}

/// The level, unit `heading`, tilted up by `pitch`.
inline Vec3 pitched(Vec3 heading, SinCos pitch) { return heading * narrow(pitch.cos) + Vec3{0, narrow(pitch.sin), 0}; }

/// Where the sweep of a placed agent has taken its gaze from `ahead`, `age_s` after it appeared.
inline Vec3 swept(Vec3 ahead, const Placement& place, double age_s) {
  const double swing = sin_cos_deg(360 * age_s / place.sweep_period_s).sin;
  return turned(ahead, sin_cos_deg(swing * place.sweep_deg / 2));
}

/// A noise-maker stays for its first tick, so that one which comes and goes between two ticks is still heard.
inline bool has_vanished(const Placement& place, double time_s, double tick_s) {
  const bool yet_to_sound = place.noise_m > 0 && !has_come(place.appear_s, time_s - tick_s);
  return has_come(place.vanish_s, time_s) && !yet_to_sound;
}

/// Whether a maker of sounds has one due on this tick. `phase` staggers the makers, 0 to 1; with none, the first is due
/// at time 0.
inline bool sound_due(const Noises& noises, double phase, double time_s, double tick_s) {
  if (noises.interval_s <= tick_s) return true;
  const auto beats = [&](double at_s) { return std::floor(at_s / noises.interval_s + phase + 1e-9); };
  return beats(time_s) != beats(time_s - tick_s);
}

/// Adds an agent to the lists that its role calls for, with a sound of `noise_m` if that is above 0.
inline void enter(Frame& frame, const Agent& agent, Role role, float noise_m) {
  if (observes(role)) frame.observers.push_back(agent);
  if (!is_target(role)) {
    if (noise_m > 0) frame.emit(agent, noise_m);
    return;
  }
  if (noise_m > 0) frame.sounds.push_back({static_cast<std::uint32_t>(frame.targets.size()), noise_m});
  frame.targets.push_back(agent);
}

}  // namespace sensebench
