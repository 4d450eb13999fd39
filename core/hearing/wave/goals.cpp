#include "core/hearing/wave/goals.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {

GoalIndex::GoalIndex() : first_(kMostSources * kBucketsOfASource), taken_(first_.size()) { next_.reserve(4096); }

void GoalIndex::file(std::span<const Source> sources, std::span<const Goal> goals, std::span<float> walks_m) {
  sources_ = sources;
  goals_ = goals;
  walks_m_ = walks_m;
  std::ranges::fill(walks_m, kNoWalk);
  keep_room(next_, goals.size());
  next_.resize(std::max(next_.size(), goals.size()));
  refile();
}

void GoalIndex::refile() {
  std::ranges::fill(taken_, 0);
  for (std::uint32_t source = 0; source < sources_.size(); ++source) {
    const Source& own = sources_[source];
    filed_.expect(own.last_goal - own.first_goal);
    for (std::uint32_t goal = own.first_goal, last = own.last_goal; goal < last; ++goal) {
      filed_.offer(goal, all_hold(waits(goal), goals_[goal].polygon != kNoPolygon));
    }
    waiting_[source] = static_cast<std::uint32_t>(filed_.size());

    // In locals, as a store of a byte could change any member, for all that the compiler knows.
    const std::span goals = goals_;
    const std::span taken = std::span(taken_).subspan(bucket(source, 0));
    const std::span first = std::span(first_).subspan(bucket(source, 0));
    const std::span next = std::span(next_);
    for (const std::uint32_t goal : filed_.take()) {
      const std::uint32_t place = bucket(0, goals[goal].polygon);
      const std::uint32_t end_if_first = std::exchange(taken[place], 1) - 1U;
      next[goal] = std::exchange(first[place], goal) | end_if_first;
    }
  }
}

void GoalIndex::settle(std::span<const Lamp> lamps) {
  if (visits_.empty()) return;
  // Each round takes every visit one step along its bucket's chain.
  for (std::size_t done = 0; done < visits_.size();) {
    visits_.expect(visits_.size() - done + kSimdOverrun);
    for (const Visit visit : visits_.all().subspan(std::exchange(done, visits_.size()))) {
      visits_.offer({visit.patch, visit.lamp, next_[visit.goal]}, next_[visit.goal] != kEnd);
    }
  }
  for (std::size_t i = 0; i < kSimdOverrun; ++i) visits_[visits_.size() + i] = visits_[0];

  constexpr std::size_t kAtATime = 256;
  std::array<std::uint32_t, kAtATime + kSimdOverrun> numbers;
  std::array<float, kAtATime + kSimdOverrun> walks_m;
  for (std::span<const Visit> rest = visits_.take(); !rest.empty();) {
    const std::span<const Visit> some = rest.first(std::min(rest.size(), kAtATime));
    rest = rest.subspan(some.size());
    const std::size_t lit = find_lit_visits(some, lamps, goals_, numbers.data(), walks_m.data());
    for (std::size_t i = 0; i < lit; ++i) {
      const Visit& visit = some[numbers[i]];
      const bool waited = waits(visit.goal);
      walks_m_[visit.goal] = std::min(walks_m_[visit.goal], walks_m[i]);
      waiting_[lamps[visit.lamp].source] -= std::uint32_t{waited != waits(visit.goal)};
    }
  }
}

std::size_t GoalIndex::memory_bytes() const {
  return heap_bytes(first_, taken_, next_) + filed_.memory_bytes() + visits_.memory_bytes();
}

}  // namespace sensebench::wave
