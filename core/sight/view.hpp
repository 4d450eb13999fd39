#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/model/frame.hpp"
#include "core/model/rule.hpp"

namespace sensebench {

/// A zone, prepared for a cone test with no square root, division or normalisation.
///
/// Split a direction into its parts along and across the gaze. It is within the half angle h when sin(h) * along >=
/// cos(h) * across. The signed square v * |v| is monotonic, so applying it to both sides gives sin(h)^2 * along *
/// |along| >= cos(h) * |cos(h)| * across^2. Unlike a comparison of cosines, this stays precise for narrow zones, and it
/// handles a zero direction and angles up to 360 degrees with no special case.
///
/// With a vertical angle, the same test bounds the bearing, and only the part to the right counts as across.
struct ViewZone : Zone {
  float along_weight = 0;   ///< sin(h)^2
  float across_weight = 0;  ///< cos(h) * |cos(h)|
  float level_weight = 0;   ///< sin(v)^2, for the vertical half angle v.
  float up_weight = 0;      ///< cos(v)^2
};

/// The level unit vector to the right of a gaze. Looking straight up or down it is +Z, and with no gaze it is zero.
inline Vec3 right_of(Vec3 gaze) {
  const float run = std::sqrt(gaze.x * gaze.x + gaze.z * gaze.z);
  return run > 0 ? Vec3{-gaze.z / run, 0, gaze.x / run} : Vec3{0, 0, std::abs(gaze.y)};
}

/// A circle in plan that holds every zone of an observer who looks straight ahead. For narrow zones it has a quarter of
/// the area of the circle about the eye.
struct ViewBound {
  float ahead_m = 0;  ///< From the eye to the centre, along the gaze.
  float radius_m = 0;
};

/// The zones of one kind of observer, in single precision.
class View {
 public:
  explicit View(std::span<const Zone> zones);

  std::span<const ViewZone> zones() const { return zones_; }
  bool has_wedge() const { return has_wedge_; }
  /// Whether every zone is a cone with no vertical angle.
  bool is_round() const { return !has_wedge_ && !has_vertical_angle_; }
  bool has_vertical_angle() const { return has_vertical_angle_; }
  /// Whether some zone has a higher grade than one before it.
  bool rises() const { return rises_; }
  float longest_range_m() const { return longest_range_m_; }
  ViewBound bound() const { return bound_; }

  /// The radius of a sphere about the eye that holds every zone.
  float radius_m(const Agent& observer) const;

  /// The grade of the first zone that holds `point`, with every range multiplied by `range_scale`. The zones that heed
  /// walls have theirs multiplied by `share` too, and hold nothing if that is 0.
  Grade grade(const Agent& observer, Vec3 point, float range_scale, float share = 1) const {
    const Vec3 offset = point - observer.eye;
    const Bearing in_space(offset, observer.gaze);
    if (is_round() && !in_space.within(widest_)) return Grade::kNone;
    const Bearing in_the_plan = has_wedge() ? Bearing(in_plan(offset), in_plan(observer.gaze)) : in_space;
    const float rise = point.y - observer.feet.y;
    for (const ViewZone& zone : zones_) {
      const bool wedge = zone.shape == Shape::kWedge;
      const Bearing& bearing = wedge ? in_the_plan : in_space;
      const float left = zone.through_walls ? 1 : share;
      const float range = zone.range_m * range_scale * left;
      if (left == 0 || bearing.distance_squared > range * range) continue;
      if (zone.vertical_deg ? within_both_angles(zone, offset, observer.gaze)
                            : bearing.within(zone) && (!wedge || (rise >= 0 && rise <= zone.height_m))) {
        return zone.grade;
      }
    }
    return Grade::kNone;
  }

 private:
  struct Bearing {
    float distance_squared;
    float along_squared;  ///< Negative behind the observer.
    float across_squared;

    Bearing(Vec3 offset, Vec3 gaze)
        : distance_squared(length_squared(offset)),
          along_squared(dot(offset, gaze) * std::abs(dot(offset, gaze))),
          across_squared(length_squared(cross(offset, gaze))) {}
    bool within(const ViewZone& zone) const {
      return zone.along_weight * along_squared >= zone.across_weight * across_squared;
    }
  };

  static bool within_both_angles(const ViewZone& zone, Vec3 offset, Vec3 gaze) {
    const Vec3 side = right_of(gaze);
    const float forward = dot(offset, gaze);
    const float right = offset.x * side.x + offset.z * side.z;
    const Vec3 normal = cross(offset, gaze);
    const float up = normal.x * side.x + normal.z * side.z;  // Or down: only its square counts.
    return zone.along_weight * (forward * std::abs(forward)) >= zone.across_weight * (right * right) &&
           zone.level_weight * (forward * forward + right * right) >= zone.up_weight * (up * up);
  }

  std::vector<ViewZone> zones_;
  ViewZone widest_;
  ViewBound bound_;
  float longest_range_m_ = 0;
  float wedge_height_m_ = 0;  ///< Of the tallest wedge.
  bool has_wedge_ = false;
  bool has_vertical_angle_ = false;
  bool rises_ = false;
};

}  // namespace sensebench
