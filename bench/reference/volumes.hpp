#pragma once

#include <optional>
#include <vector>

#include "bench/reference/pair.hpp"
#include "core/model/world.hpp"

namespace sensebench::reference {

/// A blocker, or the body of an agent.
struct Volume {
  Blocker shape;
  bool is_body = false;
};

/// The part of a segment that is inside a volume, as fractions of the segment.
struct Passage {
  double enter = 0;
  double leave = 0;
};

std::optional<Passage> passage_through(const Blocker& shape, Vec3d from, Vec3d to);

/// The frame's blockers, and the bodies on `layers` but the pair's own, that may come within `margin_m` of a segment.
std::vector<Volume> volumes_near(const World& world, const Pair& pair, LayerMask layers, Vec3d from, Vec3d to,
                                 double margin_m);

/// Whether the segment touches a solid volume, or goes too far through the others. `slack_m` is added to each length.
bool volumes_hide(const std::vector<Volume>& volumes, Vec3d from, Vec3d to, double slack_m);

}  // namespace sensebench::reference
