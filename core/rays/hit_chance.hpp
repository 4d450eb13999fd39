#pragma once

#include <cstdint>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/grid.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// The BVH builder's cost metric, in place of the SAH's surface area: an estimate of how often a line of sight hits a
/// box. It affects speed only.
///
/// Lines of sight are nearly horizontal, and most run between chest and eye height over some floor. So floors,
/// ceilings, kerbs and lintels count for little, and end up in subtrees that few rays enter.
class HitChance {
 public:
  explicit HitChance(const Level& level);

  /// In proportion to the chance, in square metres.
  float of(const Box3& box) const {
    constexpr float kSlope = 0.03F;
    constexpr float kWeightOfUsualLines = 3;
    const Vec3 size = box.size();
    const float width = size.x + size.z;
    const float top = size.x * size.z;
    const float share = share_below_[band_of(box.max.y) + 1] - share_below_[band_of(box.min.y)];
    return width * size.y + kSlope * top + kWeightOfUsualLines * share * (width + 3 * top);
  }

 private:
  static constexpr float kBandsPerM = 20;

  std::uint32_t band_of(float y) const { return cell_of((y - lowest_m_) * kBandsPerM, last_band_); }

  float lowest_m_ = 0;
  float last_band_ = 0;
  std::vector<float> share_below_;  ///< The cumulative distribution of sight lines over height bands.
};

}  // namespace sensebench
