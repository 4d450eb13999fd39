#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "bench/games/game_state.hpp"

namespace sensebench::play {

/// A loop of waypoints: a placed agent's route, or a few points near where one of the crowd came in.
class Round {
 public:
  Round() = default;
  Round(const GameState& state, Actor& actor) {
    constexpr float kRadiusM = 15;
    waypoints_ = actor.place != nullptr ? actor.place->route : state.points_around(actor, kRadiusM, 4);
    // A crowd does not set out all on one tick.
    leaves_s_ = state.now_s() + (actor.place != nullptr ? actor.place->waits_s.front() : actor.random.unit());
  }

  Vec3 waypoint() const { return waypoints_[next_]; }

  /// Walks on, and waits at each waypoint for as long as its placement says, or else for up to `wait_s`.
  void follow(GameState& state, Actor& actor, Gait gait, double wait_s) {
    if (leaves_s_) {
      if (!has_come(*leaves_s_, state.now_s())) return;
      leaves_s_.reset();
      next_ = (next_ + 1) % waypoints_.size();
    }
    state.send(actor, waypoint(), gait);
    if (!actor.walker.arrived()) return;
    const bool has_own_waits = actor.place != nullptr && std::ranges::max(actor.place->waits_s) > 0;
    leaves_s_ = state.now_s() + (has_own_waits ? actor.place->waits_s[next_] : wait_s * actor.random.unit());
  }

 private:
  std::vector<Vec3> waypoints_;
  std::size_t next_ = 0;
  std::optional<double> leaves_s_;  ///< While it waits.
};

}  // namespace sensebench::play
