#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/hearing/wave/goals.hpp"
#include "core/model/frame.hpp"
#include "core/model/rule.hpp"

namespace sensebench::wave {

/// Pairs of a sound and a listener in columns, with the hearing rule turned into bounds on the walk between their
/// anchors. Only the first `size` are meant.
struct Hearers {
  /// What one kind of listener makes of a sound, as one load.
  struct alignas(16) Ear {
    float range_m = 0;  ///< Below 0 if it is deaf to the source.
    float alert_m = 0;
    float direct = 0;  ///< 1 if the sound may go straight.
  };

  std::vector<Goal> goals;
  std::vector<AgentId> ids;
  std::vector<float> heard_walk_m;  ///< The longest walk by which it hears.
  std::vector<float> alert_walk_m;
  std::vector<std::uint32_t> grades_by_ray;  ///< The Grade that a clear ray would give.
  std::vector<float> walks_m;                ///< These two are for the answers.
  std::vector<std::uint32_t> grades;
  std::size_t size = 0;
  std::vector<Ear> ears;  ///< By kind, for the last sound.

  void make_room(std::size_t pairs) {
    if (ids.size() >= pairs + kSimdOverrun) return;
    const auto grow = [&](auto&... columns) { (columns.resize(pairs + pairs / 2 + kSimdOverrun), ...); };
    grow(goals, ids, heard_walk_m, alert_walk_m, grades_by_ray, walks_m, grades);
  }

  /// Adds a pair for each of `listeners`, which are indices into Frame::observers. Returns how many are in earshot, as
  /// Earshot has it; the others get a goal with no polygon and no grade by ray, and so no grade.
  std::size_t add(const Rule& rule, const Frame& frame, const Sound& sound, std::span<const std::uint32_t> listeners);

  std::size_t memory_bytes() const {
    return heap_bytes(goals, ids, heard_walk_m, alert_walk_m, grades_by_ray, walks_m, grades, ears);
  }
};

}  // namespace sensebench::wave
