#pragma once

#include <vector>

#include "core/base/random.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// A stretch of a round within one polygon, at one speed. A wait is a step that goes nowhere.
struct RoundStep {
  Vec3 from;
  Vec3 to;
  Vec3 heading;  ///< The way to face.
  PolygonId polygon = kNoPolygon;
  float start_s = 0;
  float end_s = 0;
};

/// Appends a round from `start`: a few straight legs out, and the same way back, never through a door.
/// With `waits`, the walker stands at each turn for long enough to make it, and at times for longer.
void plan_round(const NavMesh& mesh, const Anchor& start, float speed_mps, bool waits, Random& random,
                std::vector<RoundStep>& steps);

}  // namespace sensebench
