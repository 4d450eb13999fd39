#pragma once

#include "core/hearing/wave/arc.hpp"
#include "core/hearing/wave/sweep.hpp"

namespace sensebench::wave {

/// The part of a polygon that one beam lights. The polygon is convex, so the beam that enters it tells all, and a
/// listener's tile is never needed.
struct Patch {
  float nearest_m = 0;  ///< From the root to the edge that the beam enters by, rounded down.
  PolygonId polygon = 0;
  Arc arc;
};

/// Whether the beam is the first on its line in its polygon.
inline bool starts_patch(const Tile& tile, const Beam& beam) {
  return !all_hold(tile.inner[vertex_of(beam.entry)], !beam.wedge.is_whole());
}

inline Patch patch_of(const Tile& tile, const Beam& beam, Vec2d root) {
  const Vec2d left = wide(tile.vertices[vertex_of(beam.entry)]) - root;
  const Vec2d right = wide(tile.vertices[after(vertex_of(beam.entry))]) - root;
  const double nearest_m = beam.wedge.is_whole() ? 0 : length(nearest_to_origin(right, left));
  return {narrow(nearest_m * (1 - kHair)), tile.polygon, arc_of(beam.wedge)};
}

}  // namespace sensebench::wave
