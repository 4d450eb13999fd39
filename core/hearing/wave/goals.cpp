#include "core/hearing/wave/goals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

constexpr std::size_t kBucketsToAGoal = 8;
constexpr std::size_t kMostBuckets = 8192;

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

void GoalIndex::settle(std::span<const Lamp> lamps) {
  if (visits_.empty()) return;
  // Each round takes every visit one step along its bucket's chain.
  for (std::size_t done = 0; done < visits_.size();) {
    visits_.expect(visits_.size() - done + kVisitOverrun);
    for (const Visit visit : visits_.all().subspan(std::exchange(done, visits_.size()))) {
      visits_.offer({visit.patch, visit.lamp, next_[visit.goal]}, next_[visit.goal] != kEnd);
    }
  }
  for (std::size_t i = 0; i < kVisitOverrun; ++i) visits_[visits_.size() + i] = visits_[0];

  constexpr std::size_t kAtATime = 256;
  std::array<std::uint32_t, kAtATime + kVisitOverrun> numbers;
  std::array<float, kAtATime + kVisitOverrun> distances_m;
  for (std::span<const Visit> rest = visits_.take(); !rest.empty();) {
    const std::span<const Visit> some = rest.first(std::min(rest.size(), kAtATime));
    rest = rest.subspan(some.size());
    const std::size_t lit = find_lit_visits(some, lamps, goals_, numbers.data(), distances_m.data());
    for (std::size_t i = 0; i < lit; ++i) {
      const Visit& visit = some[numbers[i]];
      Goal& goal = goals_[visit.goal];
      const bool waited = waits(goal);
      goal.walk_m = least_if(goal.walk_m, narrow(lamps[visit.lamp].walk_m + widen(distances_m[i])), waited);
      waiting_[goal.source] -= std::uint32_t{waited != waits(goal)};
    }
  }
}

std::size_t GoalIndex::memory_bytes() const {
  return heap_bytes(waiting_, first_, next_) + filed_.memory_bytes() + visits_.memory_bytes();
}

}  // namespace sensebench::wave
