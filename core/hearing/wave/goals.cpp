#include "core/hearing/wave/goals.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench::wave {

GoalIndex::GoalIndex() : first_(kMaxSources * kBucketsPerSource), taken_(first_.size()) { next_.reserve(4096); }

void GoalIndex::reset(std::span<const Source> sources, std::span<const Goal> goals, std::span<float> walks_m) {
  sources_ = sources;
  goals_ = goals;
  walks_m_ = walks_m;
  std::ranges::fill(walks_m, kNoWalk);
  keep_room(next_, goals.size());
  next_.resize(std::max(next_.size(), goals.size()));
  rebuild();
}

void GoalIndex::rebuild() {
  std::ranges::fill(std::span(taken_).first(sources_.size() * kBucketsPerSource), 0);
  for (std::uint32_t source = 0; source < sources_.size(); ++source) {
    const Source& own = sources_[source];
    pending_.reserve_more(own.last_goal - own.first_goal);
    for (std::uint32_t goal = own.first_goal, last = own.last_goal; goal < last; ++goal) {
      pending_.push_if(goal, all_true(waits(goal), goals_[goal].polygon != kNoPolygon));
    }
    waiting_[source] = static_cast<std::uint32_t>(pending_.size());

    // Copied to locals: a byte store may alias any member, so the compiler would reload them on each iteration.
    const std::span goals = goals_;
    const std::span taken = std::span(taken_).subspan(bucket(source, 0));
    const std::span first = std::span(first_).subspan(bucket(source, 0));
    const std::span next = std::span(next_);
    for (const std::uint32_t goal : pending_.drain()) {
      const std::uint32_t slot = bucket(0, goals[goal].polygon);
      const std::uint32_t end_if_first = std::exchange(taken[slot], 1) - 1U;
      next[goal] = std::exchange(first[slot], goal) | end_if_first;
    }
  }
}

void GoalIndex::resolve_visits(std::span<const Origin> origins) {
  if (visits_.empty()) return;
  // Expands each visit into one for every goal in its bucket, a step along all the chains per round.
  for (std::size_t done = 0; done < visits_.size();) {
    visits_.reserve_more(visits_.size() - done + kSimdOverrun);
    for (const Visit visit : visits_.all().subspan(std::exchange(done, visits_.size()))) {
      visits_.push_if({visit.window, visit.origin, next_[visit.goal]}, next_[visit.goal] != kEnd);
    }
  }
  for (std::size_t i = 0; i < kSimdOverrun; ++i) visits_[visits_.size() + i] = visits_[0];

  constexpr std::size_t kBlockSize = 256;
  std::array<std::uint32_t, kBlockSize + kSimdOverrun> indices;
  std::array<float, kBlockSize + kSimdOverrun> walks_m;
  for (std::span<const Visit> rest = visits_.drain(); !rest.empty();) {
    const std::span<const Visit> some = rest.first(std::min(rest.size(), kBlockSize));
    rest = rest.subspan(some.size());
    const std::size_t visible = find_visible(some, origins, goals_, indices.data(), walks_m.data());
    for (std::size_t i = 0; i < visible; ++i) {
      const Visit& visit = some[indices[i]];
      const bool waited = waits(visit.goal);
      walks_m_[visit.goal] = std::min(walks_m_[visit.goal], walks_m[i]);
      waiting_[origins[visit.origin].source] -= std::uint32_t{waited != waits(visit.goal)};
    }
  }
}

std::size_t GoalIndex::memory_bytes() const { return heap_bytes(first_, taken_, next_, pending_, visits_); }

}  // namespace sensebench::wave
