#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"
#include "core/geometry/walls.hpp"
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
  /// Of a cone, up to 180. With it, `angle_deg` bounds the bearing and this the elevation, each as a full opening.
  std::optional<float> vertical_deg;
  /// The lose-sight bounds, for a target that was seen at the last look. Each counts only if it is the greater.
  float keep_range_m = 0;
  float keep_angle_deg = 0;
  bool through_walls = false;  ///< Nothing on the line matters, as for a sense of what is very near.

  constexpr bool keeps() const { return keep_range_m > range_m || keep_angle_deg > angle_deg; }
  /// This zone with its lose-sight bounds in place of its own.
  constexpr Zone kept() const {
    Zone wider = *this;
    wider.range_m = std::max(range_m, keep_range_m);
    wider.angle_deg = std::max(angle_deg, keep_angle_deg);
    return wider;
  }
};

struct AimPoint {
  Vec3 offset;          ///< Right, up and forward from the feet of a standing target.
  bool at_eye = false;  ///< The target's eye in each frame, in place of the offset.

  friend bool operator==(const AimPoint&, const AimPoint&) = default;
};

/// An aim point is seen when a zone holds it and no body or blocker hides it. The target's light, and the walls between
/// the eye and the point, scale the zones' ranges. A target is seen when `min_points` of its aim points are, at their
/// highest grade.
struct SightRule {
  float eye_height_m = 1.6F;
  std::vector<AimPoint> aim_points{{.offset = {0, 1.2F, 0}}};
  std::uint32_t min_points = 1;  ///< From 1 to the number of aim points.
  float dark_factor = 0.3F;      ///< The share of every range that is left for an unlit target.
  std::vector<Zone> zones{{10, 90, Grade::kAlert},
                          {20, 70, Grade::kAlert},
                          {30, 60, Grade::kAlert},
                          {40, 30, Grade::kSuspicious},
                          {50, 20, Grade::kSuspicious}};
  LayerMask senses = kAllLayers;  ///< With no layer, the kind is blind.
  LayerMask bodies = 0;           ///< The layers whose capsules stop sight. A pair's own two never do.
  Walls walls;

  bool keeps() const { return senses != 0 && std::ranges::any_of(zones, &Zone::keeps); }
  bool senses_through_walls() const { return senses != 0 && std::ranges::any_of(zones, &Zone::through_walls); }
};

/// A sound travels the shorter of two ways. The straight one is the distance from feet to feet, divided by the shares
/// of the walls between the eyes. The way round is sqrt(walk^2 + rise^2), by the shortest walk over the navmesh.
struct HearingRule {
  bool direct = true;         ///< Whether there is a straight way.
  bool round_corners = true;  ///< Whether there is a way round.
  float alert_share = 0.5F;   ///< Within this share of its range a sound alerts, and beyond it raises suspicion.
  float acuity = 1;           ///< Multiplies every sound's range.
  float max_range_m = std::numeric_limits<float>::infinity();  ///< Then caps it.
  LayerMask senses = kAllLayers;                               ///< With no layer, the kind is deaf.
  Walls walls;

  /// How far this kind hears a sound.
  constexpr float range_m(float sound_range_m) const { return std::min(sound_range_m * acuity, max_range_m); }
};

/// A sort of agent: how it perceives, and the layer on which others perceive it.
struct Kind {
  std::string name;
  LayerMask layer = 1;
  SightRule sight;
  HearingRule hearing;
};

/// What agents ought to perceive. They never perceive themselves.
struct Rule {
  std::vector<Kind> kinds{Kind{}};

  /// Whether what is seen depends on what was seen at the last look.
  bool keeps() const {
    return std::ranges::any_of(kinds, [](const Kind& kind) { return kind.sight.keeps(); });
  }
};

}  // namespace sensebench
