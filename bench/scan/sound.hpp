#pragma once

#include <optional>
#include <vector>

#include "bench/scan/cells.hpp"
#include "bench/scan/finding.hpp"
#include "bench/scan/site.hpp"
#include "bench/system/monitor.hpp"

// The listener is a guard and the source a player, both standing, as in `probe`.

namespace sensebench::scan {

/// The range of the sound that gaps and leaks are tested with, and that confirms their witnesses: the loudest footstep.
float test_range_m(const Scenario& scenario);

/// Cuts in the navmesh, worst first. `size` is a cut's length, and the witness hears nothing. There is no such check,
/// and no result, unless guards hear players round corners.
std::optional<std::vector<Finding>> find_sound_gaps(const Site& site, Monitor& monitor);

/// Walls that the navmesh passes through, worst first. `size` is the length of wall, and the witness hears through it.
/// There is no such check, and no result, unless the navmesh is a given one and guards hear players round corners.
std::optional<std::vector<Finding>> find_sound_leaks(const Site& site, Monitor& monitor);

/// How far one sound carries, with the doors as they are at time 0.
struct Carry {
  Vec3 at;
  float reach_m = 0;            ///< The sound's range, after a guard's acuity and cap.
  float alert_m = 0;            ///< Up to this travel distance it alerts.
  std::vector<float> travel_m;  ///< By cell; infinity where it is not heard.
  double heard_m2 = 0;
};

/// The sound is like one of a scenario's [[sounds]].
Carry carry_sound(const Site& site, const GroundCells& ground, Vec3 at, float range_m, Monitor& monitor);

}  // namespace sensebench::scan
