#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <vector>

#include "core/model/world.hpp"

// Small random worlds, with crowds that do all that a Frame allows.

namespace sensebench::test {

/// The parts of the rule that a plain play does without.
enum class Feature : std::uint8_t {
  kVerticalAngles,  ///< With steep gazes.
  kKeepBounds,
  kNearZones,
  kAimAtEye,
  kBodies,
  kBlockers,
  kSmoke,
  kMaterials,  ///< Translucent and muffling walls, and the ways to count them.
  kListeners,  ///< Acuity, a cap on the range, and no way round.
  kEmitters,
};
inline constexpr std::uint32_t kEveryFeature = (2U << static_cast<std::uint32_t>(Feature::kEmitters)) - 1;

constexpr std::uint32_t bit_of(Feature feature) { return 1U << static_cast<std::uint32_t>(feature); }

/// All that decides a play. Each thing draws from a stream of its own, so a lower count leaves the others as they
/// were, and a failing plot shrinks well.
struct Plot {
  std::uint32_t seed = 0;
  std::uint32_t obstacles = 0;
  std::uint32_t agents = 2;
  std::uint32_t ticks = 1;
  std::uint32_t kinds = 1;  ///< The first has the default rule, but for the features.
  std::uint32_t threads = 1;
  bool baked = false;  ///< A bake of a floor with a deck over it, or else a given navmesh with holes and pinches.
  float offset_m = 0;  ///< Of the level from the origin.
  std::uint32_t wide_triangles = 0;  ///< Kilometres across, and passing through the level.
  bool on_surfaces = false;    ///< Feet lie in the planes of a few triangles, and eyes and aim points at the feet.
  std::uint32_t features = 0;  ///< One bit for each Feature.
  std::uint32_t simd = 0;      ///< Into simd_targets(), wrapping round.

  bool has(Feature feature) const { return (features & bit_of(feature)) != 0; }
};
std::ostream& operator<<(std::ostream& out, const Plot& plot);

struct Play {
  std::unique_ptr<World> world;
  std::vector<Frame> frames;
};

Play make_play(const Plot& plot, Sense sense);

/// The same play turned about the Y axis, and then moved.
Play moved_play(const Play& play, double turn_deg, Vec3 shift);

/// The same agents, sounds and blockers, listed in another order.
Frame reordered(Frame frame, std::uint64_t seed);

}  // namespace sensebench::test
