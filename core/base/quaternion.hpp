#pragma once

#include "core/base/vec3.hpp"

namespace sensebench {

/// A rotation, as a unit quaternion.
struct Quaternion {
  Vec3 axis;  ///< Times the sine of half the angle.
  float w = 1;

  constexpr Quaternion inverse() const { return {-axis, w}; }
  constexpr Vec3d rotate(Vec3d v) const {
    const Vec3d twice = cross(widen(axis), v) * 2;
    return v + twice * widen(w) + cross(widen(axis), twice);
  }
};

}  // namespace sensebench
