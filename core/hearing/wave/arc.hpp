#pragma once

#include <cstdint>

#include "core/hearing/wave/plan.hpp"

namespace sensebench::wave {

/// A Wedge in 8 bytes. A *bearing* goes once anticlockwise round a square that stands on its corner, in 2^32 steps, so
/// it sorts directions as their angle does, costs one division, and wraps round by itself.
struct Arc {
  static constexpr float kQuarter = 0x1p30F;
  /// Covers working out a bearing, and its distance from the middle, in float.
  static constexpr std::uint32_t kSpareSteps = 1024;

  std::uint32_t middle = 0;
  float half_width = 0;
};

inline std::uint32_t bearing_of(Vec2d direction) {
  const double across = direction.x * widen(Arc::kQuarter) / rough_length(direction);
  const auto steps = static_cast<std::uint32_t>(static_cast<std::int32_t>(across));
  return direction.z >= 0 ? steps : 0x8000'0000U - steps;
}

inline Arc arc_of(const Wedge& wedge) {
  if (wedge.is_whole()) return {0, 4 * Arc::kQuarter};
  // The spare steps also keep rounding from putting the two sides the wrong way round.
  const std::uint32_t right = bearing_of(wedge.right) - Arc::kSpareSteps;
  const std::uint32_t half_width = (bearing_of(wedge.left) + Arc::kSpareSteps - right) / 2;
  return {right + half_width, static_cast<float>(half_width)};
}

}  // namespace sensebench::wave
