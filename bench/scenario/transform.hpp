#pragma once

#include <optional>

#include "core/base/vec3.hpp"

namespace sensebench {

/// From a file's coordinates to metres, Y up, right-handed: first the flip, then the turn from Z up, then the scale.
struct Transform {
  double scale = 1;              ///< Metres in one of the file's units; above 0.
  bool z_up = false;             ///< A quarter turn about X, which takes (x, y, z) to (x, z, -y).
  std::optional<int> flip_axis;  ///< 0, 1 or 2: the file's axis that is negated, for left-handed engines.

  Vec3 point(Vec3d p) const { return narrow(exact_point(p)); }
  Vec3d exact_point(Vec3d p) const { return oriented(p) * scale; }
  /// Keeps the length.
  Vec3 direction(Vec3d d) const { return narrow(oriented(d)); }

  Vec3d oriented(Vec3d p) const {
    // 0 - v, unlike -v, never makes a negative zero, which would show in output and in hashes.
    const auto along = [&](int axis) { return flip_axis == axis ? 0 - p[axis] : p[axis]; };
    return z_up ? Vec3d{along(0), along(2), 0 - along(1)} : Vec3d{along(0), along(1), along(2)};
  }
};

}  // namespace sensebench
