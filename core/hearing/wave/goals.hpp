#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/hearing/wave/window.hpp"

namespace sensebench::wave {

inline constexpr std::size_t kMaxSources = 8;
inline constexpr float kNoWalk = std::numeric_limits<float>::infinity();

/// A listener's position on the navmesh.
struct Goal {
  Vec2 at;
  PolygonId polygon = kNoPolygon;  ///< With none, it gets no walk.
  float enough_m = 0;              ///< Any walk this short gives the best possible grade, so the search may stop.
};

/// Where a wave starts, the longest walk that matters, and the source's range of goals.
struct Source {
  Anchor anchor;  ///< Without one, its goals get no walk.
  float limit_m = 0;
  std::uint32_t first_goal = 0;
  std::uint32_t last_goal = 0;  ///< One past.
};

/// A point from which a wave spreads in straight lines: the source itself, or a corner that the wave has reached.
struct Origin {
  Vec2 at;
  float reach_m = 0;
  float walk_m = 0;
  std::uint32_t source = 0;
};

/// A candidate: a goal that may be visible from an origin through a window.
struct Visit {
  const Window* window = nullptr;
  std::uint32_t origin = 0;
  std::uint32_t goal = 0;
};

/// Tests the visits. For each whose goal is visible, writes the visit's index and the walk by way of its origin.
/// Returns their count.
std::size_t find_visible(std::span<const Visit> visits, std::span<const Origin> origins, std::span<const Goal> goals,
                         std::uint32_t* indices, float* walks_m);

/// The goals that still wait for a short enough walk, in a chained hash table keyed by source and polygon.
class GoalIndex {
 public:
  GoalIndex();

  /// Replaces the contents with `goals`, whose walks will be kept in `walks_m`.
  void reset(std::span<const Source> sources, std::span<const Goal> goals, std::span<float> walks_m);
  /// Drops the goals that no longer wait.
  void rebuild();

  bool any_waiting(std::uint32_t source) const { return waiting_[source] > 0; }

  /// One source's bucket occupancy: a cheap filter with false positives and no false negatives.
  struct Filter {
    const std::uint8_t* taken = nullptr;
    bool may_wait_in(PolygonId polygon) const { return std::bit_cast<bool>(taken[bucket(0, polygon)]); }
  };
  Filter filter(std::uint32_t source) const { return {&taken_[bucket(source, 0)]}; }

  /// Call before that many calls of add_visit().
  void reserve_more(std::size_t windows) { visits_.reserve_more(windows); }
  /// Queues a window that has passed the filter, if it is within the origin's reach. The window must not move until
  /// resolve_visits().
  void add_visit(std::uint32_t index, const Origin& origin, const Window& window) {
    visits_.push_if({&window, index, first_[bucket(origin.source, window.polygon)]},
                    window.nearest_m <= origin.reach_m);
  }
  /// Updates the walks of the goals that are visible through the queued windows.
  void resolve_visits(std::span<const Origin> origins);

  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kEnd = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t kBucketsPerSource = 2048;

  /// Nearby polygons have nearby ids, so their low bits seldom collide.
  static std::uint32_t bucket(std::uint32_t source, PolygonId polygon) {
    return source * kBucketsPerSource + polygon % kBucketsPerSource;
  }

  bool waits(std::uint32_t goal) const { return walks_m_[goal] > goals_[goal].enough_m; }

  std::span<const Source> sources_;
  std::span<const Goal> goals_;
  std::span<float> walks_m_;
  std::array<std::uint32_t, kMaxSources> waiting_{};  ///< By source.
  std::vector<std::uint32_t> first_;                  ///< By bucket.
  std::vector<std::uint8_t> taken_;                   ///< By bucket: whether `first_` is valid.
  std::vector<std::uint32_t> next_;                   ///< By goal.
  BranchlessList<std::uint32_t> pending_{4096};
  BranchlessList<Visit> visits_{8192};
};

}  // namespace sensebench::wave
