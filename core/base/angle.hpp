#pragma once

#include "core/base/vec3.hpp"

namespace sensebench {

struct SinCos {
  double sin = 0;
  double cos = 1;
};

/// The same bits on every platform, which the C library does not promise, and exact at multiples of 90 degrees.
SinCos sin_cos_deg(double angle_deg);

/// Turns `direction` about the Y axis. A positive angle takes +X toward +Z, which is to the right.
inline Vec3 turned(Vec3 direction, SinCos turn) {
  const Vec3d d = widen(direction);
  return narrow(Vec3d{d.x * turn.cos - d.z * turn.sin, d.y, d.x * turn.sin + d.z * turn.cos});
}

}  // namespace sensebench
