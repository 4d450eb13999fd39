#pragma once

#include "core/hearing/wave/arc.hpp"
#include "core/hearing/wave/sweep.hpp"

namespace sensebench::wave {

/// The part of a navmesh polygon that a root sees through one portal. The polygon is convex, so a point in it is
/// visible if it is inside the beam's angle, and a listener's triangle never has to be found.
struct Window {
  float nearest_m = 0;  ///< From the root to the portal, rounded down.
  PolygonId polygon = 0;
  Arc arc;
};

/// Whether the beam enters its polygon here, or starts in it, rather than crossing one of its diagonals.
inline bool starts_window(const NavTriangle& triangle, const Beam& beam) {
  return !all_true(triangle.inner[vertex_of(beam.entry)], !beam.wedge.is_whole());
}

inline Window window_of(const NavTriangle& triangle, const Beam& beam, Vec2d root) {
  const Vec2d left = to_double(triangle.vertices[vertex_of(beam.entry)]) - root;
  const Vec2d right = to_double(triangle.vertices[after(vertex_of(beam.entry))]) - root;
  const double nearest_m = beam.wedge.is_whole() ? 0 : length(nearest_to_origin(right, left));
  return {narrow(nearest_m * (1 - kEpsilon)), triangle.polygon, arc_of(beam.wedge)};
}

}  // namespace sensebench::wave
