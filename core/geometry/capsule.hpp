#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/vec3.hpp"

namespace sensebench {

/// An upright capsule: all points within `radius_m` of the axis from `base` up by `axis_m`.
struct Capsule {
  Vec3 base;
  float axis_m = 0;
  float radius_m = 0;

  /// One that stands on `feet`; if it is too low for its radius, it is a smaller ball.
  static Capsule standing(Vec3 feet, float height_m, float radius_m) {
    const float radius = std::min(radius_m, height_m / 2);
    return {feet + Vec3{0, radius, 0}, height_m - 2 * radius, radius};
  }

  /// How far a ray runs along its unit `direction` before it is inside; infinity if it never is.
  float entry_m(Vec3 origin, Vec3 direction) const {
    constexpr float kNever = std::numeric_limits<float>::infinity();
    const Vec3 offset = base - origin;

    // Early out: most rays miss the infinite cylinder about the axis.
    const float run_squared = length_squared(in_plan(direction));
    const float miss = offset.x * direction.z - offset.z * direction.x;
    const float room = radius_m * radius_m * run_squared - miss * miss;
    if (room < 0) return kNever;
    if (length_squared(offset + Vec3{0, std::clamp(-offset.y, 0.0F, axis_m), 0}) <= radius_m * radius_m) return 0;
    if (run_squared > 0) {
      const float side = (dot(in_plan(offset), direction) - std::sqrt(room)) / run_squared;
      const float rise = side * direction.y - offset.y;
      if (side >= 0 && rise >= 0 && rise <= axis_m) return side;
    }

    const auto ball = [&](Vec3 centre) {
      const float inside = radius_m * radius_m - length_squared(cross(centre, direction));
      const float along = dot(centre, direction);
      return inside >= 0 && along >= 0 ? along - std::sqrt(inside) : kNever;
    };
    return std::min(ball(offset), ball(offset + Vec3{0, axis_m, 0}));
  }
};

}  // namespace sensebench
