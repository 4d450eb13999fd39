#pragma once

#include <cstdint>
#include <memory>

#include "core/base/parallel.hpp"
#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

// The sight strategies. Each keeps a reference to its World and its Workers.

namespace sensebench {

struct RayFanOptions {
  std::uint32_t rays = 16;  ///< Across each zone, in each row; at least 1.
  std::uint32_t rows = 1;   ///< At least 1.
  float spread_deg = 10;    ///< From the lowest row to the highest.
};

struct OverlapSphereOptions {
  std::uint32_t buffer = 0;  ///< The most targets that a query returns; 0 for no limit.
};

/// Approximate: fans of rays, which see the bodies that they hit.
std::unique_ptr<Strategy> make_ray_fan(const World& world, const Workers& workers, const RayFanOptions& options = {});

/// Exact: for every pair the range, the angle, and then a ray.
std::unique_ptr<Strategy> make_angle_ray(const World& world, const Workers& workers);

/// Exact without a buffer: a sphere query for the targets near each observer, the angle, and then a ray.
std::unique_ptr<Strategy> make_overlap_sphere(const World& world, const Workers& workers,
                                              const OverlapSphereOptions& options = {});

/// Approximate: as overlap-sphere, with rays to the chest, head, shoulders and feet.
std::unique_ptr<Strategy> make_multi_point(const World& world, const Workers& workers);

/// Exact: a grid, a SIMD zone test, and rays in batches. It keeps nothing between ticks.
std::unique_ptr<Strategy> make_batched(const World& world, const Workers& workers);

/// Exact: as batched, but a ray first tries the occluder that last blocked its direction, and only then a BVH.
std::unique_ptr<Strategy> make_coherent(const World& world, const Workers& workers);

}  // namespace sensebench
