#pragma once

#include <array>
#include <functional>
#include <vector>

#include "bench/draw/canvas.hpp"
#include "core/geometry/blocker.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// A plane through the world, and how it lies on a Canvas.
struct Section {
  Vec3d origin;
  Vec3d right{1, 0, 0};  ///< Of length 1, and so is `down`. They are the Canvas's X and Z.
  Vec3d down{0, 0, 1};

  static Section level_at(double height_m) { return {.origin = {0, height_m, 0}}; }
  /// The upright plane through two points, with the first on the left.
  static Section upright_through(Vec3d left, Vec3d other);

  /// Y is the distance out of the plane.
  Vec3d to_canvas(Vec3d point) const {
    const Vec3d offset = point - origin;
    return {dot(offset, right), dot(offset, cross(down, right)), dot(offset, down)};
  }
  Vec3d to_world(Vec3d point) const { return origin + right * point.x + down * point.z; }
};

// All of these are in the Canvas's coordinates.

/// Where a triangle that crosses the plane does so.
PlanEdge cut_triangle(const std::array<Vec3d, 3>& corners);
/// Calls `visit(group, edge)` where each triangle of the chosen groups that reaches into `view` crosses the plane.
void for_each_cut(const Level& level, const GroupMask& groups, const Section& section, const Box3& view,
                  const std::function<void(std::uint32_t, const PlanEdge&)>& visit);
/// All of those edges.
std::vector<PlanEdge> cut_level(const Level& level, const GroupMask& groups, const Section& section, const Box3& view);

/// The outline of a shape, as seen square on to the plane.
std::vector<Vec3d> silhouette(const Blocker& shape, const Section& section);

/// The outlines of the part of the plane in which `holds(world point)`, within `radius_m` of the point nearest to
/// `eye`. Each line out from there must cross that part once at most. However thin it is, it is found if `gaze` runs
/// through it.
std::vector<std::vector<Vec3d>> outlines_about(const Section& section, Vec3d eye, Vec3d gaze, double radius_m,
                                               const std::function<bool(Vec3d)>& holds);

}  // namespace sensebench
