#pragma once

#include <cmath>

#include "core/base/vec3.hpp"

namespace sensebench::reference {

/// exact_side() without its floating-point filter.
int exact_side_by_expansion(Vec3d a, Vec3d b, Vec3d p);

/// The exact orient2d predicate, in plan: 1 when p is left of the line from a to b, seen from above, -1 when it is
/// right of it, and 0 only when it is on it (Shewchuk, Adaptive Precision Floating-Point Arithmetic and Fast Robust
/// Geometric Predicates, 1997).
inline int exact_side(Vec3d a, Vec3d b, Vec3d p) {
  const double first = (b.z - a.z) * (p.x - a.x);
  const double second = (b.x - a.x) * (p.z - a.z);
  // Each product has been rounded three times by at most 2^-53 of its size, which cannot explain a gap of 2^-50.
  const double error_bound = 0x1p-50 * (std::abs(first) + std::abs(second));
  if (first - second > error_bound) return 1;
  if (second - first > error_bound) return -1;
  return error_bound == 0 ? 0 : exact_side_by_expansion(a, b, p);
}

}  // namespace sensebench::reference
