#include "core/sight/view.hpp"

#include <algorithm>
#include <functional>

#include "core/base/angle.hpp"

namespace sensebench {

namespace {

/// The point of a zone that is furthest from a centre on its axis is the eye, or lies on the rim at full range.
ViewBound bound_about(std::span<const Zone> zones, double ahead_m) {
  double squared = ahead_m * ahead_m;
  for (const Zone& zone : zones) {
    const double range = widen(zone.range_m);
    const double side = sin_cos_deg(widen(zone.angle_deg) / 2).cos;
    // With a vertical angle, the corners are further off the gaze than the sides, unless those are behind the eye.
    const double rim_along = range * std::min(side, side * sin_cos_deg(widen(zone.vertical_deg.value_or(0)) / 2).cos);
    squared = std::max(squared, range * range + ahead_m * ahead_m - 2 * ahead_m * rim_along);
  }
  return {narrow(ahead_m), narrow(std::sqrt(squared))};
}

ViewBound tightest_bound(std::span<const Zone> zones, float longest_range_m) {
  constexpr int kSteps = 64;
  ViewBound best = bound_about(zones, 0);
  for (int step = 1; step < kSteps; ++step) {
    const ViewBound bound = bound_about(zones, widen(longest_range_m) * step / kSteps);
    if (bound.radius_m < best.radius_m) best = bound;
  }
  return best;
}

}  // namespace

View::View(std::span<const Zone> zones) {
  for (const Zone& zone : zones) {
    const SinCos half = sin_cos_deg(widen(zone.angle_deg) / 2);
    const SinCos tilt = sin_cos_deg(widen(zone.vertical_deg.value_or(180)) / 2);
    zones_.push_back({zone, narrow(half.sin * half.sin), narrow(half.cos * std::abs(half.cos)),
                      narrow(tilt.sin * tilt.sin), narrow(tilt.cos * tilt.cos)});
    has_wedge_ = has_wedge_ || zone.shape == Shape::kWedge;
    has_vertical_angle_ = has_vertical_angle_ || zone.vertical_deg;
    if (zones_.size() == 1 || zone.angle_deg > widest_.angle_deg) widest_ = zones_.back();
    longest_range_m_ = std::max(longest_range_m_, zone.range_m);
    if (zone.shape == Shape::kWedge) wedge_height_m_ = std::max(wedge_height_m_, zone.height_m);
  }
  rises_ = !std::ranges::is_sorted(zones, std::greater{}, &Zone::grade);
  bound_ = tightest_bound(zones, longest_range_m_);
}

float View::radius_m(const Agent& observer) const {
  if (!has_wedge()) return longest_range_m_;
  const float eye_height = observer.eye.y - observer.feet.y;
  const float rise = std::max(std::abs(eye_height), std::abs(wedge_height_m_ - eye_height));
  return std::sqrt(longest_range_m_ * longest_range_m_ + rise * rise);
}

}  // namespace sensebench
