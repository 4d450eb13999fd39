#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "core/hearing/wave/bends.hpp"
#include "core/hearing/wave/goals.hpp"
#include "core/hearing/wave/paving.hpp"
#include "core/hearing/wave/sweep.hpp"

namespace sensebench::wave {

/// Shortest walks from a few sources, each to many goals. Use one a thread.
///
/// A shortest walk is straight from its start to a corner, from corner to corner, and from there to its end. So a wave
/// lights the floor in view of its source, and then that in view of each corner that it comes to. Views from corners
/// are read from the bake where it reaches far enough, and swept where it does not.
///
/// Most of the time would go on waiting for memory, one corner after another. So the waves advance together, and each
/// step is a loop over all their work that fetches what the next step needs.
class Waves {
 public:
  Waves(const Paving& paving, const BakedBends& baked);

  /// Gives each goal within its source's limit the shortest walk, or one that is short enough, in `walks_m`. Others
  /// get a longer walk or none. Returns the number of tiles, patches and corners that it visited.
  std::uint64_t spread(std::span<const Source> sources, std::span<const Goal> goals, OpenDoors doors,
                       std::span<float> walks_m);

  std::size_t memory_bytes() const;

 private:
  /// A wave at a corner.
  struct Front {
    double walk_m = 0;
    Arrival arrival = 0;
    std::uint32_t source = 0;
  };

  struct Lighting {
    const PatchLine* line = nullptr;
    std::uint32_t lamp = 0;
    std::uint32_t source = 0;
  };

  void start(std::span<const Source> sources, OpenDoors doors);
  void sort_new_fronts();
  void sweep_nearest_front(OpenDoors doors);
  void follow_links();
  void light_baked_views();

  void use_sweep(std::span<const Root> roots, std::span<const Lamp> lamps, double walk_m);
  void arrive(const Front& front);
  double& best_walk_m(const Front& front) { return best_walk_m_[front.source * corners_ + corner_of(front.arrival)]; }
  bool is_useful(const Front& front) {
    return all_hold(front.walk_m == best_walk_m(front), goals_.any_waiting(front.source));
  }
  double reach_m(const Front& front) const { return limit_m_[front.source] - front.walk_m; }

  const Paving& paving_;
  const BakedBends& baked_;
  std::size_t corners_;
  Sweep sweep_;
  GoalIndex goals_;

  std::array<double, kMostSources> limit_m_{};
  std::uint64_t steps_ = 0;
  std::pmr::vector<double> best_walk_m_;  ///< By source and corner; infinite between calls.

  Shortlist<Front> fronts_{4096};   ///< Each was the best at its corner when it came.
  Shortlist<Front> bending_{2048};  ///< Those of them that can go on, until they are put in one of the lists below.
  Shortlist<Front> baked_fronts_{2048};
  std::size_t followed_ = 0;     ///< That many of those have had their links followed.
  std::vector<Front> to_sweep_;  ///< A heap, nearest first.

  // Passed from one loop to the next.
  Shortlist<const Beam*> lit_beams_{4096};
  Shortlist<Patch> patches_{2048};
  Shortlist<Lamp> lamps_{2048};
  Shortlist<Front> far_reaching_{2048};  ///< Beyond their first links.
  Shortlist<Front> linked_{2048};
  Shortlist<Lighting> lightings_{2048};
  Shortlist<Lighting> round_{2048};
  Shortlist<std::uint32_t> sifted_{8192};  ///< Patches, numbered through the lines of the round.
};

}  // namespace sensebench::wave
