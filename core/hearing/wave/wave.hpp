#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "core/hearing/wave/bends.hpp"
#include "core/hearing/wave/goals.hpp"
#include "core/hearing/wave/sweep.hpp"
#include "core/hearing/wave/tri_mesh.hpp"

namespace sensebench::wave {

/// Exact any-angle shortest walks over a navmesh, from a few sources to many goals each. Use one per thread.
///
///   source o--------->+ corner       A shortest walk is a polyline that bends only at corners, so it is a path in
///           #########/  \            the visibility graph. A wave finds the goals and corners that are visible from
///           ########/    v           its source, and then those visible from each corner that it reaches. Polyanya
///           #######/     o goal      (Cui, Harabor and Grastien, 2017) searches the same roots and intervals.
///
/// What a corner sees does not depend on the sound, so it is precomputed (BakedBends). A Sweep runs only for the
/// source, and for a corner whose baked view ends before the sound's range does.
///
/// A search that takes one corner at a time spends most of its time on cache misses. So the waves advance together, and
/// each stage is a branchless loop over all their work that prefetches for the next stage.
class Waves {
 public:
  Waves(const TriMesh& tri_mesh, const BakedBends& baked);

  /// Writes each goal's walk to `walks_m`: the shortest, or any within Goal::enough_m. A goal beyond its source's limit
  /// gets a walk over the limit, or kNoWalk. Returns the number of triangles, windows and corners visited.
  std::uint64_t spread(std::span<const Source> sources, std::span<const Goal> goals, OpenDoors doors,
                       std::span<float> walks_m);

  std::size_t memory_bytes() const;

 private:
  /// A search node: one source's wave arriving at one corner.
  struct Front {
    double walk_m = 0;
    Arrival arrival = 0;
    std::uint32_t source = 0;
  };

  struct WindowCursor {
    const WindowLine* line = nullptr;
    std::uint32_t origin = 0;
    std::uint32_t source = 0;
  };

  void start(std::span<const Source> sources, OpenDoors doors);
  void route_new_fronts();
  void sweep_nearest_front(OpenDoors doors);
  void follow_links();
  void visit_baked_views();

  void use_sweep(std::span<const Root> roots, std::span<const Origin> origins, double walk_m);
  void arrive(const Front& front);
  double& best_walk_m(const Front& front) { return best_walk_m_[front.source * corners_ + corner_of(front.arrival)]; }
  bool is_useful(const Front& front) {
    return all_true(front.walk_m == best_walk_m(front), goals_.any_waiting(front.source));
  }
  double reach_m(const Front& front) const { return limit_m_[front.source] - front.walk_m; }

  const TriMesh& tri_mesh_;
  const BakedBends& baked_;
  std::size_t corners_;
  Sweep sweep_;
  GoalIndex goals_;

  std::array<double, kMaxSources> limit_m_{};
  std::uint64_t steps_ = 0;
  std::pmr::vector<double> best_walk_m_;  ///< By source and corner; infinite between calls.

  BranchlessList<Front> fronts_{4096};   ///< Every front that improved its corner's walk, for the reset.
  BranchlessList<Front> bending_{2048};  ///< New fronts that can bend, until route_new_fronts().
  BranchlessList<Front> baked_fronts_{2048};
  std::size_t followed_ = 0;     ///< How many of `baked_fronts_` have had their links followed.
  std::vector<Front> to_sweep_;  ///< A min-heap by walk.

  // Scratch buffers between stages.
  BranchlessList<const Beam*> goal_beams_{4096};
  BranchlessList<Window> windows_{2048};
  BranchlessList<Origin> origins_{2048};
  BranchlessList<Front> far_reaching_{2048};  ///< They reach past BendView::first_links.
  BranchlessList<Front> linked_{2048};
  BranchlessList<WindowCursor> cursors_{2048};
  BranchlessList<WindowCursor> round_{2048};
  BranchlessList<std::uint32_t> filtered_{8192};  ///< Windows that pass the filter, numbered across the round.
};

}  // namespace sensebench::wave
