#pragma once

#include <memory>

#include "core/base/parallel.hpp"
#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

// The hearing strategies. Each keeps a reference to its World and its Workers.

namespace sensebench {

/// Approximate: the straight distance alone, so it hears through walls.
std::unique_ptr<Strategy> make_radius(const World& world, const Workers& workers);

/// Approximate: the straight distance and one ray, muffled by the walls on it. It never hears round a corner.
std::unique_ptr<Strategy> make_occlusion_ray(const World& world, const Workers& workers);

/// Approximate: a ray, then a Detour path for each blocked pair. Detour's paths are not always the shortest.
std::unique_ptr<Strategy> make_navmesh_path(const World& world, const Workers& workers);

/// Approximate: a ray, then one Detour flood per sound and a string-pulled path for each blocked pair. The flood keeps
/// one path into each polygon, which is not the shortest to every point of it.
std::unique_ptr<Strategy> make_flood(const World& world, const Workers& workers);

/// Exact: one any-angle search per sound over a baked visibility graph, and a ray only where it could change the grade.
std::unique_ptr<Strategy> make_wavefront(const World& world, const Workers& workers);

}  // namespace sensebench
