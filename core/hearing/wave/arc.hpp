#pragma once

#include <cstdint>

#include "core/hearing/wave/plan.hpp"

namespace sensebench::wave {

/// A Wedge in 8 bytes, as an interval of pseudo-angles. A pseudo-angle ("diamond angle") measures anticlockwise round
/// the square |x| + |z| = 1, in 2^32 steps. It sorts directions as the true angle does, costs one division, and wraps
/// round by unsigned overflow.
struct Arc {
  static constexpr float kQuarter = 0x1p30F;
  /// Padding for the float error in a pseudo-angle and in its distance from `middle`.
  static constexpr std::uint32_t kPadding = 1024;

  std::uint32_t middle = 0;
  float half_width = 0;
};

inline std::uint32_t pseudo_angle(Vec2d direction) {
  const double across = direction.x * widen(Arc::kQuarter) / l1_length(direction);
  const auto steps = static_cast<std::uint32_t>(static_cast<std::int32_t>(across));
  return direction.z >= 0 ? steps : 0x8000'0000U - steps;
}

inline Arc arc_of(const Wedge& wedge) {
  if (wedge.is_whole()) return {0, 4 * Arc::kQuarter};
  // The padding also keeps rounding from swapping the two sides.
  const std::uint32_t right = pseudo_angle(wedge.right) - Arc::kPadding;
  const std::uint32_t half_width = (pseudo_angle(wedge.left) + Arc::kPadding - right) / 2;
  return {right + half_width, static_cast<float>(half_width)};
}

}  // namespace sensebench::wave
