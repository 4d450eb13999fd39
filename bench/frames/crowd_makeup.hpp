#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/level/ground.hpp"
#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

// Who is in a crowd, and where they start.

namespace sensebench {

inline constexpr std::array<float, 3> kGaitSpeedsMps{0.8F, 1.5F, 3.5F};
inline constexpr float kCrouchHeightM = 1;

/// The kind of the crowd's observer or target with this number.
KindId kind_by_share(const std::vector<KindSpec>& kinds, bool observer, std::uint32_t number);

/// The polygons that a scenario's crowd is spread over.
std::vector<PolygonId> crowd_ground(const World& world, const CrowdSpec& spec);

/// Draws starting points, within the crowd's radius if it has one.
class StartingPoints {
 public:
  StartingPoints(const World& world, const CrowdSpec& spec);
  Anchor draw(Random& random) const;

 private:
  const CrowdSpec& spec_;
  Vec3 centre_;
  std::optional<GroundSampler> sampler_;
};

/// One line on how much of the walkable ground the scenario's crowd uses, and how to choose another part.
std::string crowd_ground_note(const World& world, const Scenario& scenario);

}  // namespace sensebench
