#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/base/vec3.hpp"

namespace sensebench {

Box3 bounds_of(std::span<const Vec3> points);

/// How far, in plan, rounding to float may have moved `point` off a line that it is meant to lie on.
double rounding_at(Vec3 point);

/// Points that are this close in plan, near `point`, count as one: a millimetre, or more where floats are coarser.
double seam_width_at(Vec3 point);

/// Above 0 for an outline that runs anticlockwise seen from above.
double signed_plan_area(std::span<const Vec3d> outline);

/// The part of `triangle` that lies, in plan, inside a convex outline that runs anticlockwise.
std::vector<Vec3d> clip_in_plan(const std::array<Vec3, 3>& triangle, std::span<const Vec3d> outline);

/// Adds triangles that cover a convex outline, leaving out those with no area in plan.
void add_fan(std::span<const Vec3d> outline, std::vector<std::array<Vec3, 3>>& triangles);

/// The point of the segment from `a` to `b` that is nearest to `point` in plan.
Vec3d nearest_in_plan(Vec3d a, Vec3d b, Vec3d point);

}  // namespace sensebench
