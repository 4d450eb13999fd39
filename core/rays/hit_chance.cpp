#include "core/rays/hit_chance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sensebench {

HitChance::HitChance(const Level& level) {
  constexpr float kChestM = 1.2F;
  constexpr float kEyeM = 1.6F;
  constexpr float kMaxBands = 1 << 16;
  const Box3 bounds = level.bounds();
  if (!bounds.empty()) {
    lowest_m_ = bounds.min.y;
    last_band_ = std::min(std::ceil((bounds.size().y + kEyeM) * kBandsPerM) + 1, kMaxBands);
  }

  // A histogram of floor area by the height of the sight lines over it, built as a difference array. Levels may be
  // wound either way, so a ceiling counts as a floor too.
  std::vector<double> areas(static_cast<std::size_t>(last_band_) + 2);
  for (const Triangle& triangle : level.triangles) {
    const auto [a, b, c] = level.corners(triangle);
    const Vec3d area = cross(widen(b) - widen(a), widen(c) - widen(a));
    if (std::abs(area.y) <= length(in_plan(area))) continue;
    const std::uint32_t first = band_of(std::min({a.y, b.y, c.y}) + kChestM);
    const std::uint32_t end = band_of(std::max({a.y, b.y, c.y}) + kEyeM) + 1;
    areas[first] += std::abs(area.y) / (end - first);
    areas[end] -= std::abs(area.y) / (end - first);
  }
  std::partial_sum(areas.begin(), areas.end(), areas.begin());
  std::exclusive_scan(areas.begin(), areas.end(), areas.begin(), 0.0);
  for (const double below : areas) share_below_.push_back(below > 0 ? narrow(below / areas.back()) : 0);
}

}  // namespace sensebench
