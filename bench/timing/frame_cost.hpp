#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bench/timing/timing.hpp"

namespace sensebench {

/// With fewer ticks than this, a p99 rests on fewer than ten of them.
inline constexpr std::uint32_t kTicksForAP99 = 1000;

enum class FrameVerdict : std::uint8_t { kNotAsked, kHeld, kInconclusive, kBroken };
constexpr std::string_view name_of(FrameVerdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"", "held", "inconclusive", "broken"};
  return kNames[static_cast<std::size_t>(verdict)];
}

/// What sensing and awareness take out of a frame, in milliseconds.
struct FrameCost {
  std::uint32_t threads = 1;
  std::size_t ticks = 0;  ///< Over all repetitions.
  double mean = 0;
  double p99 = 0;
  Interval p99_interval;
  FrameVerdict verdict = FrameVerdict::kNotAsked;

  FrameVerdict against(double frame_ms) const {
    if (p99_interval.high <= frame_ms) return FrameVerdict::kHeld;
    return p99_interval.low > frame_ms ? FrameVerdict::kBroken : FrameVerdict::kInconclusive;
  }
};

/// The senses are summed tick by tick before any percentile is taken, as their slow ticks need not coincide.
FrameCost frame_cost_of(std::span<const Timing* const> senses);

}  // namespace sensebench
