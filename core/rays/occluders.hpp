#pragma once

#include <vector>

#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// A triangle, or two that form a parallelogram, in one cache line. For an offset `p` from `corner`, `dot(normal, p)`
/// is the height over its plane, and `dot(to_u, p)` and `dot(to_v, p)` run from 0 to 1 along the two edges from there.
struct alignas(64) Occluder {
  /// The test's relative epsilon, per metre of the lengths involved. It is 32 float roundoffs of 2^-24, where the
  /// test's own arithmetic needs about 8 and Embree's as many.
  static constexpr float kRounding = 0x1p-19F;

  Vec3 corner;
  float epsilon_m = 0;  ///< The triangles' distance from the ideal shape, plus kRounding of its size.
  Vec3 normal;
  float uv_gradient = 0;  ///< The most that u, v or u + v changes in a metre.
  Vec3 to_u;
  float is_triangle = 0;  ///< 1 or 0.
  Vec3 to_v;
  DoorId door = kNoDoor;
};

struct BoxedOccluders {
  std::vector<Occluder> occluders;
  std::vector<Box3> boxes;  ///< Of each one's triangles.
};

/// The triangles of `groups`, joined into parallelograms where they pair up. Those with no area are left out.
BoxedOccluders find_occluders(const Level& level, const GroupMask& groups);

}  // namespace sensebench
