#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/memory.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// For one target with several aim points: how many of them each observer sees, and at what highest grade.
class PointTally {
 public:
  /// Observers are numbered from 0 to below `count`.
  void make_room(std::size_t count) {
    if (scores_.size() < count) scores_.resize(count + count / 2);
    touched_.reserve(scores_.size());
  }

  void add(std::uint32_t observer, Grade grade) {
    Score& score = scores_[observer];
    if (score.points++ == 0) touched_.push_back(observer);
    score.best = std::max(score.best, grade);
  }

  /// Whether one more point of this grade could change what the observer perceives.
  bool wants(std::uint32_t observer, Grade grade, std::uint32_t min_points) const {
    return scores_[observer].points < min_points || scores_[observer].best < grade;
  }

  /// Calls `seen(observer, grade)` for each observer with enough points, and starts afresh.
  template <typename Seen>
  void flush(std::uint32_t min_points, const Seen& seen) {
    for (const std::uint32_t observer : touched_) {
      if (scores_[observer].points >= min_points) seen(observer, scores_[observer].best);
      scores_[observer] = {};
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
