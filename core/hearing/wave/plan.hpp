#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/vec3.hpp"

namespace sensebench::wave {

/// A point or a direction in plan.
template <typename T>
struct Vector2 {
  T x = 0;
  T z = 0;

  friend constexpr bool operator==(Vector2, Vector2) = default;
  friend constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.z + b.z}; }
  friend constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.z - b.z}; }
  friend constexpr Vector2 operator-(Vector2 a) { return {-a.x, -a.z}; }
  friend constexpr Vector2 operator*(Vector2 a, T s) { return {a.x * s, a.z * s}; }

  friend constexpr T dot(Vector2 a, Vector2 b) { return a.x * b.x + a.z * b.z; }
  /// Above 0 when b points left of a, seen from above. Rounding is monotonic, so it can turn the sign into 0 but never
  /// flip it.
  friend constexpr T cross(Vector2 a, Vector2 b) { return a.z * b.x - a.x * b.z; }
  friend constexpr Vector2 left_of(Vector2 a) { return {a.z, -a.x}; }
  friend T length(Vector2 a) { return std::sqrt(dot(a, a)); }
  /// Between 1 and 1.42 times the length.
  friend T l1_length(Vector2 a) { return std::abs(a.x) + std::abs(a.z); }
};

/// Points are stored in float, as the navmesh has them, and worked with in double, where their differences are exact.
using Vec2 = Vector2<float>;
using Vec2d = Vector2<double>;

constexpr Vec2 plan_of(Vec3 a) { return {a.x, a.z}; }
constexpr Vec2d to_double(Vec2 a) { return {widen(a.x), widen(a.z)}; }
constexpr Vec2 to_float(Vec2d a) { return {narrow(a.x), narrow(a.z)}; }

/// The point of the segment from a to b that is nearest to the origin.
inline Vec2d nearest_to_origin(Vec2d a, Vec2d b) {
  const Vec2d along = b - a;
  if (dot(a, along) >= 0) return a;
  return dot(b, along) <= 0 ? b : a - along * (dot(a, along) / dot(along, along));
}

/// More than the error of rounding to float: in radians for a direction, or relative for a length.
inline constexpr double kEpsilon = 0x1p-22;

/// The directions from `right` anticlockwise to `left`, less than half a turn. Two zero vectors hold every direction.
struct Wedge {
  Vec2d right;
  Vec2d left;

  bool is_whole() const { return l1_length(right) == 0; }
  /// Inclusive, so nothing falls between adjacent wedges. It must have no epsilon: a beam that grazes a thin wall and
  /// passes its end would then contain the corners on the wall's far side.
  bool holds(Vec2d direction) const { return std::min(cross(right, direction), cross(direction, left)) >= 0; }
};

}  // namespace sensebench::wave
