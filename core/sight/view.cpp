#include "core/sight/view.hpp"

#include <algorithm>

#include "core/base/angle.hpp"

namespace sensebench {

View::View(std::span<const Zone> zones) {
  for (const Zone& zone : zones) {
    const SinCos half = sin_cos_deg(widen(zone.angle_deg) / 2);
    zones_.push_back({zone, narrow(half.sin * half.sin), narrow(half.cos * std::abs(half.cos))});
    if (zones_.size() == 1 || zone.angle_deg > widest_.angle_deg) widest_ = zones_.back();
    longest_range_m_ = std::max(longest_range_m_, zone.range_m);
    if (zone.shape == Shape::kWedge) wedge_height_m_ = std::max(wedge_height_m_, zone.height_m);
  }
}

float View::radius_m(const Agent& observer) const {
  if (!has_wedge()) return longest_range_m_;
  const float eye_height = observer.eye.y - observer.feet.y;
  const float rise = std::max(std::abs(eye_height), std::abs(wedge_height_m_ - eye_height));
  return std::sqrt(longest_range_m_ * longest_range_m_ + rise * rise);
}

}  // namespace sensebench
