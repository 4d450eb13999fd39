#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/memory.hpp"
#include "core/hearing/pairs.hpp"
#include "core/hearing/wave/goals.hpp"

namespace sensebench::wave {

/// Sound-listener pairs as a structure of arrays, with each pair's HearingLimits converted to limits on the walk from
/// anchor to anchor. Grading a walk is then two compares. Only the first `size` entries are valid.
struct PairColumns {
  std::vector<Goal> goals;
  std::vector<AgentId> ids;
  std::vector<float> heard_walk_m;  ///< The longest walk at which the listener hears.
  std::vector<float> alert_walk_m;
  std::vector<std::uint32_t> grades_by_ray;  ///< The Grade that a clear ray would give.
  std::vector<float> walks_m;                ///< This and `grades` are outputs.
  std::vector<std::uint32_t> grades;
  std::size_t size = 0;
  std::vector<HearingLimits> limits;  ///< By kind, for the last sound.

  void make_room(std::size_t pairs) {
    if (ids.size() >= pairs + kSimdOverrun) return;
    const auto grow = [&](auto&... columns) { (columns.resize(pairs + pairs / 2 + kSimdOverrun), ...); };
    grow(goals, ids, heard_walk_m, alert_walk_m, grades_by_ray, walks_m, grades);
  }

  /// Adds a pair for each of `listeners`, which index Frame::observers, and returns how many PairLoop would test. The
  /// others get no polygon and no grade by ray, and so no grade.
  std::size_t add(const Rule& rule, const Frame& frame, const Sound& sound, std::span<const std::uint32_t> listeners);

  std::size_t memory_bytes() const {
    return heap_bytes(goals, ids, heard_walk_m, alert_walk_m, grades_by_ray, walks_m, grades, limits);
  }
};

}  // namespace sensebench::wave
