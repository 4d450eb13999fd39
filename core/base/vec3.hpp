#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace sensebench {

/// A point or a direction, in metres. Y is up, so "in plan" means X and Z.
template <typename T>
struct Vector3 {
  T x = 0;
  T y = 0;
  T z = 0;

  constexpr T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  friend constexpr bool operator==(Vector3, Vector3) = default;
  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend constexpr Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }

  friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr Vector3 lerp(Vector3 a, Vector3 b, T t) { return a + (b - a) * t; }
  friend constexpr Vector3 in_plan(Vector3 a) { return {a.x, 0, a.z}; }
  friend constexpr T length_squared(Vector3 a) { return dot(a, a); }
  friend T length(Vector3 a) { return std::sqrt(dot(a, a)); }
  friend T distance(Vector3 a, Vector3 b) { return length(b - a); }
  friend T plan_distance(Vector3 a, Vector3 b) { return length(in_plan(b - a)); }
  friend bool is_finite(Vector3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

  /// The zero vector stays zero.
  friend Vector3 normalized(Vector3 a) {
    const T size = length(a);
    return size > 0 ? a / size : Vector3{};
  }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

constexpr Vec3d widen(Vec3 a) { return {static_cast<double>(a.x), static_cast<double>(a.y), static_cast<double>(a.z)}; }
constexpr Vec3 narrow(Vec3d a) { return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)}; }
constexpr double widen(float a) { return static_cast<double>(a); }
constexpr float narrow(double a) { return static_cast<float>(a); }

/// An axis-aligned box with inclusive bounds. It starts empty.
struct Box3 {
  static constexpr float kFar = std::numeric_limits<float>::max();
  Vec3 min{kFar, kFar, kFar};
  Vec3 max{-kFar, -kFar, -kFar};

  constexpr bool empty() const { return min.x > max.x; }
  constexpr Vec3 size() const { return empty() ? Vec3{} : max - min; }
  constexpr void add(Vec3 p) {
    min = {std::min(min.x, p.x), std::min(min.y, p.y), std::min(min.z, p.z)};
    max = {std::max(max.x, p.x), std::max(max.y, p.y), std::max(max.z, p.z)};
  }
  constexpr bool overlaps(const Box3& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y &&
           min.z <= other.max.z && other.min.z <= max.z;
  }
};

}  // namespace sensebench
