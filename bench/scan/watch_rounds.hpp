#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bench/scan/site.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench::scan {

/// What stands between an observer and the ground at some time, besides the level.
struct Surroundings {
  std::vector<std::uint8_t> open_doors;
  std::vector<Blocker> blockers;
  std::vector<Agent> bodies;  ///< The placed agents that stop some kind's sight.
};

/// An observer at one time.
struct Glance {
  Agent observer;
  std::shared_ptr<const Surroundings> surroundings;
  double free_sweep_deg = 0;  ///< The gaze may be anywhere in an arc of this full angle about the observer's.
  bool follows = false;       ///< The observer moved and turned smoothly from the glance before.
  std::uint32_t instant = 0;  ///< Of a sample; into Rounds::weights.
};

/// All that one placed observer does.
struct Round {
  KindId kind = 0;
  Box3 eyes;
  std::vector<Glance> glances;  ///< Close enough together to stand for all time.
  std::vector<Glance> samples;  ///< At those of the instants when it is there.
};

struct Rounds {
  static constexpr std::size_t kInstants = 512;

  std::vector<Round> rounds;
  double period_s = 0;
  /// The period is sampled at kInstants times. Those on one tick are one instant, and this is their number.
  std::vector<std::uint32_t> weights;
};

/// Plays the placed agents, doors and blockers until all that they do repeats. Rounds that take hours are an Error.
Rounds play_rounds(const Site& site, Monitor& monitor);

}  // namespace sensebench::scan
