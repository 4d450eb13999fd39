#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/base/shortlist.hpp"
#include "core/hearing/wave/patch.hpp"

namespace sensebench::wave {

inline constexpr float kNoWalk = std::numeric_limits<float>::infinity();

/// A place to find the walk to.
struct Goal {
  Vec2 at;
  PolygonId polygon = kNoPolygon;  ///< With none, it gets no walk.
  std::uint32_t source = 0;
  float enough_m = 0;      ///< Any walk this short is as good as the shortest.
  float walk_m = kNoWalk;  ///< The answer.
};

/// A point that a source's wave has come to, and from which it lights patches.
struct Lamp {
  Vec2 at;
  float reach_m = 0;
  std::uint32_t source = 0;
  double walk_m = 0;
};

/// A goal that a lamp's patch may hold.
struct Visit {
  const Patch* patch = nullptr;
  std::uint32_t lamp = 0;
  std::uint32_t goal = 0;
};

/// SIMD may read and write this many values past the end of a list.
inline constexpr std::size_t kVisitOverrun = 16;

/// Lists the visits whose patch does hold their goal, with the distance from the lamp, and returns their number.
std::size_t find_lit_visits(std::span<const Visit> visits, std::span<const Lamp> lamps, std::span<const Goal> goals,
                            std::uint32_t* numbers, float* distances_m);

/// The goals that still wait for a walk that is short enough, in a hash table by source and polygon.
class GoalIndex {
 public:
  GoalIndex();

  /// Forgets all else, and files those of `goals` that wait. Their sources are below `sources`.
  void file(std::span<Goal> goals, std::size_t sources);
  /// Files the same goals again, which drops those that no longer wait.
  void refile() { file(goals_, waiting_.size()); }

  bool any_waiting(std::uint32_t source) const { return waiting_[source] > 0; }
  /// False only if no goal waits there.
  bool may_wait_in(std::uint32_t source, PolygonId polygon) const { return first_[bucket(source, polygon)] != kEnd; }

  /// Comes before that many patches are given to shine().
  void expect(std::size_t patches) { visits_.expect(patches); }
  /// Notes those of the patches that a lamp reaches and a goal may wait in. They must stay in place until settle().
  template <std::size_t kCount>
  void shine(std::uint32_t number, const Lamp& lamp, std::span<const Patch, kCount> patches) {
    std::array<std::uint32_t, kCount> goals;
    for (std::size_t i = 0; i < kCount; ++i) goals[i] = first_[bucket(lamp.source, patches[i].polygon)];
    const float reach_m = lamp.reach_m;
    for (std::size_t i = 0; i < kCount; ++i) {
      visits_.offer({&patches[i], number, goals[i]}, all_hold(goals[i] != kEnd, patches[i].nearest_m <= reach_m));
    }
  }
  /// Gives the goals in those patches their walks.
  void settle(std::span<const Lamp> lamps);

  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kEnd = std::numeric_limits<std::uint32_t>::max();

  /// Fibonacci hashing.
  std::size_t bucket(std::uint32_t source, PolygonId polygon) const {
    return (polygon + (source << 24U)) * 0x9E37'79B1U >> shift_;
  }

  std::span<Goal> goals_;
  std::vector<std::uint32_t> waiting_;  ///< By source.
  std::vector<std::uint32_t> first_;    ///< By bucket.
  std::vector<std::uint32_t> next_;     ///< By goal.
  int shift_ = 0;
  Shortlist<std::uint32_t> filed_{2048};
  Shortlist<Visit> visits_{4096};
};

}  // namespace sensebench::wave
