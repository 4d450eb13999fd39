#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/fit/footage.hpp"
#include "bench/fit/hypothesis.hpp"
#include "bench/reference/rays.hpp"
#include "core/rays/rays.hpp"

namespace sensebench::fit {

/// Lines through every group of a level, since which of them stop a sense is part of the hypothesis.
class Lines {
 public:
  explicit Lines(const Level& level);

  const reference::Rays& exact_rays() const { return exact_; }
  /// The doors of a frame, as a hypothesis takes them to be.
  OpenDoors doors(const Hypothesis& guess, const Frame& frame) const;
  std::optional<RayHit> first_hit(Vec3d from, Vec3d to, OpenDoors doors) const {
    return fast_.first_hit({narrow(from), narrow(to)}, doors);
  }
  /// In order, without those that the hypothesis overlooks.
  std::vector<reference::Hit> hits(const Hypothesis& guess, Vec3d from, Vec3d to, OpenDoors doors) const;
  /// What the walls, the bodies and the blockers leave of the range of sight.
  double sight_share(const Hypothesis& guess, const World& world, const Still& still, AgentId observer, AgentId target,
                     Vec3d from, Vec3d to) const;

 private:
  double wall_share(const Hypothesis& guess, Vec3d from, Vec3d to, OpenDoors doors) const;

  const Level& level_;
  GroupMask every_group_;
  std::vector<std::uint8_t> all_open_;
  RayScene fast_;
  reference::Rays exact_;
};

}  // namespace sensebench::fit
