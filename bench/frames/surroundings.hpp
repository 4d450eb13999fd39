#pragma once

#include <cstdint>
#include <vector>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

// What a scenario does to a frame besides moving its agents: doors and light.

namespace sensebench {

/// A time that a scenario names falls on the tick that it is meant for, although neither is exact in binary.
constexpr bool has_come(double event_s, double now_s) { return event_s <= now_s + 1e-9; }

class DoorTimetable {
 public:
  DoorTimetable(const Level& level, const Scenario& scenario);
  void set_doors(double time_s, std::vector<std::uint8_t>& open) const;

 private:
  struct Door {
    DoorSpec spec;
    double phase = 0;
  };
  std::vector<Door> doors_;
};

/// The ambient light plus each point light that reaches the middle of the agent's body, and 1 at most.
float light_on(const Agent& agent, const Lighting& lighting, const World& world, OpenDoors doors);

}  // namespace sensebench
