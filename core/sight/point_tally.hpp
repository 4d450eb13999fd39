#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/branchless.hpp"
#include "core/base/memory.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// For each pair of an observer and a target: how many of the aim points are seen, and at what highest grade.
class PointTally {
 public:
  /// The caller numbers the pairs from 0 to below `count`.
  void make_room(std::size_t count) {
    if (scores_.size() < count) scores_.resize(count + count / 2);
    touched_.reserve(scores_.size());
  }

  void add(std::uint32_t pair, Grade grade) {
    Score& score = scores_[pair];
    if (score.points++ == 0) touched_.push_back(pair);
    score.best = std::max(score.best, grade);
  }

  /// Whether one more point of this grade could change the percept.
  bool wants(std::uint32_t pair, Grade grade, std::uint32_t min_points) const {
    return !all_true(scores_[pair].points >= min_points, scores_[pair].best >= grade);
  }

  /// Calls `seen(pair, grade)` for each pair with enough points, and starts afresh.
  template <typename Seen>
  void flush(std::uint32_t min_points, const Seen& seen) {
    for (const std::uint32_t pair : touched_) {
      if (scores_[pair].points >= min_points) seen(pair, scores_[pair].best);
      scores_[pair] = {};
    }
    touched_.clear();
  }

  std::size_t memory_bytes() const { return heap_bytes(scores_, touched_); }

 private:
  struct Score {
    std::uint16_t points = 0;
    Grade best = Grade::kNone;
  };
  std::vector<Score> scores_;
  std::vector<std::uint32_t> touched_;
};

}  // namespace sensebench
