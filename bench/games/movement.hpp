#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/scenario/play_spec.hpp"
#include "core/base/angle.hpp"
#include "core/model/world.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/detour.hpp"

namespace sensebench::play {

/// An agent's legs.
struct Walker {
  Anchor at;              ///< Without one, it never moves.
  Vec3 heading{1, 0, 0};  ///< Level, and of length 1.
  float speed_mps = 0;
  float top_speed_mps = 0;  ///< What it speeds up to on a straight way.
  std::optional<Vec3> goal;
  std::vector<Vec3> way;      ///< The corners ahead, the next one last.
  std::vector<Vec3> new_way;  ///< Takes over on `ready_tick`; until then it keeps to the old way.
  std::optional<std::uint64_t> ready_tick;
  double blocked_s = 0;

  /// At its goal, or as near as it can get.
  bool arrived() const { return way.empty() && !ready_tick; }
  void stop() {
    goal.reset();
    ready_tick.reset();
    way.clear();
  }
};

/// How a play's movement did against its two budgets.
struct MovementRecord {
  std::uint64_t paths = 0;
  std::uint64_t late_paths = 0;
  std::uint64_t longest_wait_ticks = 0;
  std::uint64_t most_nodes_asked = 0;  ///< On one tick.
  std::uint64_t stuck = 0;             ///< New plans for walkers that made no headway.
  std::uint64_t sharp_turns = 0;
  double sharpest_turn_deg_per_s = 0;

  /// Notes one tick's change in a level direction of length 1.
  void add_turn(Vec3 before, Vec3 after, double tick_s, SinCos limit);
  MovementRecord& operator+=(const MovementRecord& other);
};

/// Plans and walks. Searches join a queue that works off a set number of nodes a tick, and a path is handed over once
/// its own nodes and all before them are paid for.
class Movement {
 public:
  Movement(const World& world, const MovementSpec& spec, double tick_s);

  /// `doors` must hold until the next call.
  void begin_tick(OpenDoors doors);
  /// May be called on every tick: it plans again only when the goal has moved enough to matter.
  void send(Walker& walker, Vec3 goal, float top_speed_mps);
  void step(Walker& walker);
  /// Turns a level direction of length 1 toward another, as far as a tick allows.
  void turn(Vec3& direction, Vec3 wanted);

  const AnchorFinder& anchors() const { return anchors_; }
  const MovementRecord& record() const { return record_; }

 private:
  void plan(Walker& walker);
  void pass_corners(Walker& walker) const;

  const NavMesh& mesh_;
  MovementSpec spec_;
  double tick_s_;
  SinCos turn_a_tick_;
  AnchorFinder anchors_;
  DetourMesh detour_;
  DetourQuery query_;
  OpenDoors doors_;
  std::uint64_t tick_ = 0;
  std::uint64_t owed_nodes_ = 0;
  std::uint64_t asked_nodes_ = 0;  ///< On this tick.
  MovementRecord record_;
};

}  // namespace sensebench::play
