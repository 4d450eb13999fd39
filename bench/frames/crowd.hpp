#pragma once

#include <cstdint>
#include <vector>

#include "bench/frames/rounds.hpp"
#include "bench/scenario/scenario.hpp"
#include "core/base/angle.hpp"
#include "core/model/world.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {

/// Agents on rounds that are planned once, so that a tick costs each a few multiplications.
/// Observers walk, with waits; targets sneak, walk or run, a third of each.
class Crowd {
 public:
  /// Its ids start at `first_id`, observers first.
  Crowd(const World& world, const Scenario& scenario, std::uint32_t observers, AgentId first_id);

  std::uint32_t size() const { return static_cast<std::uint32_t>(start_.size()); }
  void rewind() { walkers_ = start_; }
  /// Moves on to the frame's time, and adds the agents to it.
  void enter_into(Frame& frame);

 private:
  struct Round {
    std::uint32_t first_step = 0;
    std::uint32_t last_step = 0;
  };
  struct Walker {
    Agent agent;  ///< Not yet placed.
    Role role = Role::kObserver;
    float noise_m = 0;
    float sound_phase = 0;
    SinCos pitch;
    Vec3 heading;
    Round round;
    std::uint32_t step_index = 0;
    RoundStep step;  ///< A copy, so that a tick reads the walkers in order and little else.
    Slope slope;
    double slope_ends_s = 0;  ///< Into the round. It ends with the step at the latest.
    double round_began_s = 0;
    double away_until_s = 0;
    Random random{0};
  };

  void take_step(Walker& walker, std::uint32_t index) const;
  void take_round(Walker& walker, Round round, double share_done, double time_s) const;
  void roll_for_jumps(Walker& walker, double time_s) const;
  void take_slope(Walker& walker, double time_s) const;
  void advance(Walker& walker, double time_s) const;
  void place(const Walker& walker, double time_s, Agent& agent) const;

  const World& world_;
  const Scenario& scenario_;
  SinCos turn_a_tick_;
  std::vector<RoundStep> steps_;
  std::vector<Walker> start_;
  std::vector<Walker> walkers_;
  std::uint32_t observers_;
  AgentId first_id_;
};

}  // namespace sensebench
