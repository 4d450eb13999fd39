#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/hearing/wave/bends.hpp"
#include "core/hearing/wave/paving.hpp"
#include "core/hearing/wave/sweep.hpp"

namespace sensebench::wave {

inline constexpr double kNoWalk = std::numeric_limits<double>::infinity();

/// A place to find the walk to.
struct Goal {
  Place place;
  double enough_m = 0;      ///< Any walk this short is as good as the shortest.
  double walk_m = kNoWalk;  ///< The answer.
};

/// Shortest walks from one place to many. Use one a thread.
///
/// A shortest walk is straight from its start to a corner, from corner to corner, and from there to its end. So the
/// wave sweeps the floor in view of the start, then that in view of each corner it comes to, nearest corner first
/// (Dijkstra). Sweeps from corners are read from the bake where that reaches far enough.
class Wave {
 public:
  Wave(const Paving& paving, const BakedBends& baked);

  /// Gives each goal within `limit_m` its shortest walk, or one that is short enough. Others get a longer walk or none.
  /// Returns the number of tiles and corners that it visited.
  std::uint64_t spread(const Place& start, std::span<Goal> goals, double limit_m, OpenDoors doors);

  std::size_t memory_bytes() const;

 private:
  struct Front {
    double walk_m = 0;
    Arrival arrival = 0;
  };

  void file_goals();
  void sweep(const SweepOrder& order, double walked_m);
  void replay(const BakedBends::View& view, double walked_m);
  void arrive(Arrival arrival, double walk_m);
  void light(TileId tile, const Wedge& wedge, Vec2d root, double walked_m);
  std::uint32_t& first_goal(TileId tile) { return first_goal_[tile & bucket_mask_]; }

  const Paving& paving_;
  const BakedBends& baked_;
  Sweep sweep_;

  std::span<Goal> goals_;
  double limit_m_ = 0;
  std::size_t waiting_ = 0;  ///< Goals with no walk yet that is short enough.
  std::uint64_t steps_ = 0;

  // The waiting goals, chained by the low bits of their tile.
  std::vector<std::uint32_t> first_goal_;
  std::vector<std::uint32_t> next_goal_;
  std::uint32_t bucket_mask_ = 0;

  std::vector<double> walk_to_;    ///< By corner; kNoWalk between calls.
  std::vector<CornerId> reached_;  ///< The corners that have a walk.
  std::vector<Front> front_;       ///< A heap of the bends still to sweep from.
};

}  // namespace sensebench::wave
