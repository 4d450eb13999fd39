#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/hearing/wave/plan.hpp"

namespace sensebench::wave {

/// A Wedge in 8 bytes. A *bearing* goes once anticlockwise round a square that stands on its corner, in 2^32 steps, so
/// it sorts directions as their angle does, costs one division, and wraps round by itself.
class Arc {
 public:
  Arc() = default;
  explicit Arc(const Wedge& wedge) {
    const std::uint32_t right = bearing(wedge.right, shrink(wedge.right));
    const std::uint32_t left = bearing(wedge.left, shrink(wedge.left));
    // The spare steps cover the rounding of both, which could else put them the wrong way round.
    constexpr std::uint32_t kSpare = 2;
    first_ = right - kSpare;
    width_ = wedge.is_whole() ? std::numeric_limits<std::uint32_t>::max() : left - right + 2 * kSpare;
  }

  /// True for every point within `slack_m` of the wedge, and for none that is much further off.
  bool holds(Vec2d point, double slack_m) const {
    const double scale = shrink(point);
    const auto slack = static_cast<std::uint32_t>(std::min(1.5 * slack_m * scale, 2 * kQuarter));
    return std::uint32_t{bearing(point, scale) - first_ + slack} <= width_ + 2 * std::uint64_t{slack};
  }

 private:
  static constexpr double kQuarter = 0x1p30;

  /// The factor that puts a direction on the square.
  static double shrink(Vec2d direction) { return kQuarter / (rough_length(direction) + 1e-200); }
  static std::uint32_t bearing(Vec2d direction, double scale) {
    const auto across = static_cast<std::uint32_t>(static_cast<std::int64_t>(direction.x * scale));
    return direction.z >= 0 ? across : 0x8000'0000U - across;
  }

  std::uint32_t first_ = 0;
  std::uint32_t width_ = 0;
};

}  // namespace sensebench::wave
