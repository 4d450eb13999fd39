#pragma once

#include <memory>

#include "core/base/parallel.hpp"
#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

// What the sight strategies are measured against. No game would take these from the library.

namespace sensebench {

/// Whether this build found Bullet.
bool has_bullet();

/// Approximate: overlap-sphere with Bullet's broad phase and rays, as a physics engine gives them to its users.
/// Throws an Error if this build has no Bullet.
std::unique_ptr<Strategy> make_bullet(const World& world, const Workers& workers);

/// A yardstick that perceives nothing: only Embree's time counts, for the rays of the pairs inside a zone, in the order
/// and the batches that suit it best.
std::unique_ptr<Strategy> make_ray_floor(const World& world, const Workers& workers);

std::unique_ptr<Strategy> make_sight_reference(const World& world, const Workers& workers);
std::unique_ptr<Strategy> make_hearing_reference(const World& world, const Workers& workers);

}  // namespace sensebench
