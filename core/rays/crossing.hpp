#pragma once

#include <array>
#include <optional>

#include "core/rays/rays.hpp"

// A segment against one triangle, in double precision.

namespace sensebench {

// A surface that a segment only lies on does not block it: one that it meets in a free end, or that it runs along.

/// The share of a segment that is free at each end, like the shadow epsilon of a ray tracer.
inline constexpr float kFreeEndShare = 1e-4F;
inline constexpr float kLongestFreeEndM = 0.01F;
/// A segment runs along a plane if both ends are this near to it.
inline constexpr float kCoplanarM = 0.001F;

/// The free share of a segment with the vector `run`. Only a very long segment pays for a square root.
inline float free_share_of(Vec3 run) {
  constexpr float kLongM = kLongestFreeEndM / kFreeEndShare;
  if (length_squared(run) > kLongM * kLongM) [[unlikely]]
    return kLongestFreeEndM / length(run);
  return kFreeEndShare;
}

/// The fraction of the segment at which it crosses the triangle's plane, unless it only lies on it.
std::optional<double> plane_crossing(const Segment& segment, const std::array<Vec3, 3>& triangle);

/// A triangle counts as this much larger all round, so that no crack opens between it and a neighbour that is tested in
/// single precision. Where every triangle is tested in double precision, far less will do.
inline constexpr double kOverlapM = 1e-4;
inline constexpr double kFineOverlapM = 1e-6;

/// As plane_crossing(), if the crossing is inside the triangle.
std::optional<double> triangle_crossing(const Segment& segment, const std::array<Vec3, 3>& triangle, double overlap_m);

}  // namespace sensebench
