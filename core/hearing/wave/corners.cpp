#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "core/hearing/wave/tri_mesh.hpp"

namespace sensebench::wave {
namespace {

/// A spoke is a half-edge that leaves a vertex. Returns the next one anticlockwise; at a wall or door, kDoorFlag or
/// more.
EdgeId next_spoke(const std::pmr::vector<NavTriangle>& triangles, EdgeId spoke) {
  return triangles[triangle_of(spoke)].across[before(vertex_of(spoke))];
}

/// The corner at the hub of `spokes`, if the hub is one. The spokes run anticlockwise from one wall or door to the
/// next, or else all the way round.
std::optional<Corner> corner_between(const std::pmr::vector<NavTriangle>& triangles, std::span<const EdgeId> spokes) {
  constexpr double kHalfTurn = std::numbers::pi;
  const NavTriangle& first_triangle = triangles[triangle_of(spokes.front())];
  const Corner all_round{.at = first_triangle.vertices[vertex_of(spokes.front())],
                         .triangle = triangle_of(spokes.front())};
  const auto toward = [&](EdgeId spoke, std::uint32_t vertex) {
    return to_double(triangles[triangle_of(spoke)].vertices[vertex]) - to_double(all_round.at);
  };

  double angle = 0;
  for (const EdgeId spoke : spokes) {
    if (triangles[triangle_of(spoke)].twice_area() <= 0) return all_round;
    const Vec2d from = toward(spoke, after(vertex_of(spoke)));
    const Vec2d to = toward(spoke, before(vertex_of(spoke)));
    angle += std::atan2(std::abs(cross(from, to)), dot(from, to));
  }
  const EdgeId end = next_spoke(triangles, spokes.back());
  if (is_door(first_triangle.across[vertex_of(spokes.front())]) || is_door(end)) return all_round;
  // The summed angle is too inexact to compare with 180 degrees. The walls' cross product decides that below.
  if (angle > (end == kWall ? 1.95 : 3) * kHalfTurn) return all_round;
  const Vec2d first = toward(spokes.front(), after(vertex_of(spokes.front())));
  const Vec2d last = toward(spokes.back(), before(vertex_of(spokes.back())));
  if (end != kWall || cross(first, last) >= 0) return std::nullopt;
  return Corner{
      all_round.at, {to_float(first * (1 / length(first))), to_float(last * (1 / length(last)))}, all_round.triangle};
}

}  // namespace

std::pmr::vector<Corner> mark_corners(std::pmr::vector<NavTriangle>& triangles) {
  std::pmr::vector<Corner> corners;
  std::vector<bool> done(4 * triangles.size());
  std::vector<EdgeId> spokes;
  const auto go_round = [&](EdgeId first) {
    spokes.clear();
    for (EdgeId spoke = first; spoke < kDoorFlag && !done[spoke]; spoke = next_spoke(triangles, spoke)) {
      done[spoke] = true;
      spokes.push_back(spoke);
    }
    const std::optional<Corner> corner = spokes.empty() ? std::nullopt : corner_between(triangles, spokes);
    if (!corner) return;
    for (const EdgeId spoke : spokes) {
      triangles[triangle_of(spoke)].corners[vertex_of(spoke)] = static_cast<CornerId>(corners.size());
    }
    corners.push_back(*corner);
  };

  // First the fans that start at a wall or a door. Any spoke that is left belongs to a closed fan.
  for (const bool from_anywhere : {false, true}) {
    for (TriangleId triangle = 0; triangle < triangles.size(); ++triangle) {
      for (std::uint32_t vertex = 0; vertex < 3; ++vertex) {
        if (from_anywhere || triangles[triangle].across[vertex] >= kDoorFlag) go_round(edge_of(triangle, vertex));
      }
    }
  }
  corners.shrink_to_fit();
  return corners;
}

}  // namespace sensebench::wave
