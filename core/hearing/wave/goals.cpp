#include "core/hearing/wave/goals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

constexpr std::size_t kBucketsToAGoal = 8;
constexpr std::size_t kMostBuckets = 8192;

/// How far off its polygon a point may be: two float steps, and 0.1 mm for whatever moved it there.
double slack_at(Vec2 point) { return widen(1e-4F + 0x1p-22F * std::max(std::abs(point.x), std::abs(point.z))); }

bool waits(const Goal& goal) { return goal.walk_m > goal.enough_m; }

}  // namespace

GoalIndex::GoalIndex() {
  first_.reserve(kMostBuckets);
  next_.reserve(2048);
}

void GoalIndex::file(std::span<Goal> goals, std::size_t sources) {
  goals_ = goals;
  filed_.clear();
  filed_.expect(goals.size());
  for (std::uint32_t i = 0; i < goals.size(); ++i) {
    filed_.offer(i, all_hold(waits(goals[i]), goals[i].polygon != kNoPolygon));
  }

  const std::size_t buckets = std::min(std::bit_ceil(kBucketsToAGoal * (filed_.size() + 1)), kMostBuckets);
  shift_ = 32 - std::countr_zero(buckets);
  first_.assign(buckets, kEnd);
  waiting_.assign(sources, 0);
  keep_room(next_, goals.size());
  next_.resize(goals.size());
  for (const std::uint32_t i : filed_.all()) {
    next_[i] = std::exchange(first_[bucket(goals[i].source, goals[i].polygon)], i);
    ++waiting_[goals[i].source];
  }
}

// Each round takes every visit one step along its bucket's chain.
void GoalIndex::settle() {
  while (!visits_.empty()) {
    for (const Visit visit : visits_.take()) {
      const Lamp& lamp = *visit.lamp;
      Goal& goal = goals_[visit.goal];
      const Vec2d offset = wide(goal.at) - lamp.at;
      const double distance_m = length(offset);
      const bool lit = all_hold(goal.source == lamp.source, goal.polygon == visit.patch->polygon,
                                visit.patch->lights(offset, distance_m, slack_at(goal.at)));
      const bool waited = waits(goal);
      goal.walk_m = least_if(goal.walk_m, narrow(lamp.walk_m + distance_m), lit);
      waiting_[goal.source] -= std::uint32_t{waited != waits(goal)};
      visits_.offer({visit.lamp, visit.patch, next_[visit.goal]}, next_[visit.goal] != kEnd);
    }
  }
}

std::size_t GoalIndex::memory_bytes() const {
  return heap_bytes(waiting_, first_, next_) + filed_.memory_bytes() + visits_.memory_bytes();
}

}  // namespace sensebench::wave
