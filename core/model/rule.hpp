#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"
#include "core/model/frame.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// One bit a layer.
using LayerMask = std::uint64_t;
inline constexpr LayerMask kAllLayers = ~LayerMask{0};

enum class Shape : std::uint8_t {
  kCone,   ///< Range and angle in 3D, from the eye and about the gaze.
  kWedge,  ///< Range and angle in plan, from the observer's feet up to `height_m`.
};

/// One region of an observer's view. Zones are tried in order; the first that holds the point wins.
/// Bounds are inclusive, and a zero direction is inside every angle.
struct Zone {
  float range_m = 10;    ///< From the eye; above 0.
  float angle_deg = 90;  ///< The full opening; up to 360.
  Grade grade = Grade::kAlert;
  Shape shape = Shape::kCone;
  float height_m = 2;  ///< Of a wedge.
};

/// An aim point is seen when it lies in a zone and the segment from the eye to it touches no blocker.
/// A target is seen when `min_points` of its aim points are, at their highest grade.
struct SightRule {
  float eye_height_m = 1.6F;
  std::vector<Vec3> aim_points{{0, 1.2F, 0}};  ///< Right, up and forward from the feet of a standing target.
  std::uint32_t min_points = 1;                ///< From 1 to the number of aim points.
  float dark_factor = 0.3F;                    ///< The share of every range that is left for an unlit target.
  std::vector<Zone> zones{{10, 90, Grade::kAlert},
                          {20, 70, Grade::kAlert},
                          {30, 60, Grade::kAlert},
                          {40, 30, Grade::kSuspicious},
                          {50, 20, Grade::kSuspicious}};
  LayerMask senses = kAllLayers;  ///< With no layer, the kind is blind.
  GroupMask blocked_by;           ///< If empty, the groups that block sight.
};

/// A sound travels the straight distance from feet to feet if `direct` is on and nothing that blocks sound lies between
/// the eyes. Otherwise it travels sqrt(walk^2 + rise^2), by the shortest walk over the navmesh.
struct HearingRule {
  bool direct = true;
  float alert_share = 0.5F;       ///< Within this share of its range a sound alerts, and beyond it raises suspicion.
  LayerMask senses = kAllLayers;  ///< With no layer, the kind is deaf.
};

/// A sort of agent: how it perceives, and the layer on which others perceive it.
struct Kind {
  std::string name;
  LayerMask layer = 1;
  SightRule sight;
  HearingRule hearing;
};

/// What agents ought to perceive. Agents block nothing, and never perceive themselves.
struct Rule {
  std::vector<Kind> kinds{Kind{}};
};

}  // namespace sensebench
