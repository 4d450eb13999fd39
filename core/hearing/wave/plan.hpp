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
  /// Above 0 when b points to the left of a, seen from above. Rounding keeps the order of the two products, so it can
  /// turn a sign into 0 but never into the other sign.
  friend constexpr T turn(Vector2 a, Vector2 b) { return a.z * b.x - a.x * b.z; }
  friend constexpr Vector2 left_of(Vector2 a) { return {a.z, -a.x}; }
  friend T length(Vector2 a) { return std::sqrt(dot(a, a)); }
  /// From the length to 1.42 times it.
  friend T rough_length(Vector2 a) { return std::abs(a.x) + std::abs(a.z); }
};

/// Points are stored in float, as the navmesh has them, and worked with in double, where their differences are exact.
using Vec2 = Vector2<float>;
using Vec2d = Vector2<double>;

constexpr Vec2 plan_of(Vec3 a) { return {a.x, a.z}; }
constexpr Vec2d wide(Vec2 a) { return {widen(a.x), widen(a.z)}; }
constexpr Vec2 slim(Vec2d a) { return {narrow(a.x), narrow(a.z)}; }

/// The point of the segment from a to b that is nearest to the origin.
inline Vec2d nearest_to_origin(Vec2d a, Vec2d b) {
  const Vec2d along = b - a;
  if (dot(a, along) >= 0) return a;
  return dot(b, along) <= 0 ? b : a - along * (dot(a, along) / dot(along, along));
}

/// An angle in radians that is more than rounding a direction to float can turn it by.
inline constexpr double kHair = 0x1p-22;

/// The directions from `right` anticlockwise to `left`, less than half a turn. Two zero vectors hold every direction.
struct Wedge {
  Vec2d right;
  Vec2d left;

  bool is_whole() const { return rough_length(right) == 0; }
  /// Inclusive, so nothing falls between two wedges that adjoin. It must not be more generous than that: a beam that
  /// grazes a thin wall and rounds its end would then hold the corners on the wall's far side.
  bool holds(Vec2d direction) const { return std::min(turn(right, direction), turn(direction, left)) >= 0; }
};

}  // namespace sensebench::wave
