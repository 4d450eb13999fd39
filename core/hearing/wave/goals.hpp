#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/base/shortlist.hpp"
#include "core/hearing/wave/patch.hpp"

namespace sensebench::wave {

inline constexpr std::size_t kMostSources = 8;
inline constexpr float kNoWalk = std::numeric_limits<float>::infinity();

/// A place to find the walk to.
struct Goal {
  Vec2 at;
  PolygonId polygon = kNoPolygon;  ///< With none, it gets no walk.
  float enough_m = 0;              ///< Any walk this short is as good as the shortest.
};

/// Where a wave starts, the longest walk that is of use, and which goals are its own.
struct Source {
  Anchor anchor;  ///< Without one, its goals get no walk.
  float limit_m = 0;
  std::uint32_t first_goal = 0;
  std::uint32_t last_goal = 0;  ///< One past.
};

/// A point that a source's wave has come to, and from which it lights patches.
struct Lamp {
  Vec2 at;
  float reach_m = 0;
  float walk_m = 0;
  std::uint32_t source = 0;
};

/// A goal that a lamp's patch may hold.
struct Visit {
  const Patch* patch = nullptr;
  std::uint32_t lamp = 0;
  std::uint32_t goal = 0;
};

/// Lists the visits whose patch does hold their goal, with the walk by way of the lamp, and returns their number.
std::size_t find_lit_visits(std::span<const Visit> visits, std::span<const Lamp> lamps, std::span<const Goal> goals,
                            std::uint32_t* numbers, float* walks_m);

/// The goals that still wait for a walk that is short enough, in a hash table by source and polygon.
class GoalIndex {
 public:
  GoalIndex();

  /// Forgets all else, and files the goals. It keeps their answers in `walks_m`.
  void file(std::span<const Source> sources, std::span<const Goal> goals, std::span<float> walks_m);
  /// Drops the goals that no longer wait.
  void refile();

  bool any_waiting(std::uint32_t source) const { return waiting_[source] > 0; }

  /// For asking about many polygons of one source.
  struct Sieve {
    const std::uint8_t* taken = nullptr;
    /// False only if no goal waits there.
    bool may_wait_in(PolygonId polygon) const { return std::bit_cast<bool>(taken[bucket(0, polygon)]); }
  };
  Sieve sieve(std::uint32_t source) const { return {&taken_[bucket(source, 0)]}; }

  /// Comes before that many patches are given to shine().
  void expect(std::size_t patches) { visits_.expect(patches); }
  /// Notes a patch that has passed the sieve, if the lamp reaches it. It must stay in place until settle().
  void shine(std::uint32_t number, const Lamp& lamp, const Patch& patch) {
    visits_.offer({&patch, number, first_[bucket(lamp.source, patch.polygon)]}, patch.nearest_m <= lamp.reach_m);
  }
  /// Gives the goals in those patches their walks.
  void settle(std::span<const Lamp> lamps);

  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kEnd = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t kBucketsOfASource = 2048;

  /// Polygons that lie close together have numbers that do, so their low bits seldom clash.
  static std::uint32_t bucket(std::uint32_t source, PolygonId polygon) {
    return source * kBucketsOfASource + polygon % kBucketsOfASource;
  }

  bool waits(std::uint32_t goal) const { return walks_m_[goal] > goals_[goal].enough_m; }

  std::span<const Source> sources_;
  std::span<const Goal> goals_;
  std::span<float> walks_m_;
  std::array<std::uint32_t, kMostSources> waiting_{};  ///< By source.
  std::vector<std::uint32_t> first_;                   ///< By bucket.
  std::vector<std::uint8_t> taken_;                    ///< By bucket: whether its entry above is meant.
  std::vector<std::uint32_t> next_;                    ///< By goal.
  Shortlist<std::uint32_t> filed_{4096};
  Shortlist<Visit> visits_{8192};
};

}  // namespace sensebench::wave
