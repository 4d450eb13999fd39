#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "core/base/random.hpp"
#include "tests/properties/random_play.hpp"

namespace sensebench::test {

/// The level reaches this far from its middle, along X and Z.
inline constexpr float kHalfWidthM = 12;

/// Sight gets no navmesh.
std::unique_ptr<World> random_world(const Plot& plot, Sense sense);

/// The middle of the floor.
inline Vec3 middle_of(const Plot& plot) { return {plot.offset_m, plot.offset_m / 8, -plot.offset_m}; }

inline Vec3 random_vector(Random& random, float size) {
  return {random.between(-size, size), random.between(-size, size), random.between(-size, size)};
}

template <typename T, std::size_t N>
T one_of(Random& random, const std::array<T, N>& choices) {
  return choices[random.below(N)];
}

}  // namespace sensebench::test
