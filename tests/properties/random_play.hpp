#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <vector>

#include "core/base/angle.hpp"
#include "core/model/world.hpp"

// Small random worlds, with crowds that do all that a Frame allows.

namespace sensebench::test {

/// All that decides a play. Each thing draws from a stream of its own, so a lower count leaves the others as they
/// were, and a failing plot shrinks well.
struct Plot {
  std::uint32_t seed = 0;
  std::uint32_t obstacles = 0;
  std::uint32_t agents = 2;
  std::uint32_t ticks = 1;
  std::uint32_t kinds = 1;  ///< The first has the default rule.
  std::uint32_t threads = 1;
  bool baked = false;  ///< A bake of a floor with a deck over it, or else a given navmesh with holes and pinches.
  float offset_m = 0;  ///< Of the level from the origin.
  std::uint32_t wide_triangles = 0;  ///< Kilometres across, and passing through the level.
  bool on_surfaces = false;  ///< Feet lie in the planes of a few triangles, and eyes and aim points at the feet.
};
std::ostream& operator<<(std::ostream& out, const Plot& plot);

struct Play {
  std::unique_ptr<World> world;
  std::vector<Frame> frames;
};

Play make_play(const Plot& plot, Sense sense);

/// The same play turned about the Y axis, and then moved.
Play moved_play(const Play& play, SinCos turn, Vec3 shift);

/// The same agents and sounds, listed in another order.
Frame reordered(Frame frame, std::uint64_t seed);

}  // namespace sensebench::test
