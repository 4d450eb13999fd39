#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/model/frame.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// What a strategy did. Unlike its time, this is the same on every run and on any number of threads.
struct Work {
  std::uint64_t pairs_tested = 0;
  std::uint64_t rays = 0;
  std::uint64_t nodes = 0;      ///< Steps of searches over the navmesh.
  std::uint64_t overflows = 0;  ///< Queries that a full buffer or node pool cut short.

  constexpr Work& operator+=(const Work& other) {
    pairs_tested += other.pairs_tested;
    rays += other.rays;
    nodes += other.nodes;
    overflows += other.overflows;
    return *this;
  }
  friend constexpr bool operator==(const Work&, const Work&) = default;
};

/// Observers whose turn it is, as distinct indices into Frame::observers.
using Due = std::span<const std::uint32_t>;

/// One way to compute one sense of the rule. It gets frames in order, and may keep what it likes between them.
class Strategy {
 public:
  Strategy() = default;
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  /// Called once for each frame, before sense(): the place for work that the frame's observers share.
  virtual void begin_tick(const Frame& /*frame*/) {}

  /// Appends what the due observers perceive, each pair once. For sight, a schedule may call it any number of times a
  /// tick. For hearing it is called once, with everyone due, as a sound lasts for its own tick only.
  virtual Work sense(const Frame& frame, Due due, std::vector<Percept>& out) = 0;

  /// What the strategy holds beyond the World.
  virtual std::size_t memory_bytes() const = 0;

  /// Time spent so far, inside the calls above, on work that is not the strategy's own. It is subtracted from the
  /// timings. Examples: the round trip to a plug-in's process, or listing the rays that `ray-floor` casts.
  virtual double overhead_ms() const { return 0; }

  /// For a strategy that finds its own anchors: the time that it has spent on them so far, which is part of its ticks.
  virtual std::optional<double> anchors_ms() const { return std::nullopt; }
};

}  // namespace sensebench
