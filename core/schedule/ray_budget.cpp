#include <algorithm>
#include <vector>

#include "core/base/memory.hpp"
#include "core/schedule/schedule.hpp"

namespace sensebench {
namespace {

/// Round-robin time slicing. The observer at the front of the queue looks and goes to the back, where newcomers also
/// join, so everyone gets a turn however small the budget.
class RayBudget final : public Schedule {
 public:
  explicit RayBudget(std::uint64_t rays) : rays_(static_cast<std::int64_t>(rays)) {}

 private:
  struct Entry {
    std::uint32_t index = 0;  ///< In the latest frame that had this id.
    std::uint32_t generation = 0;
    std::uint64_t last_present = 0;  ///< By `ticks_`; 0 if not in the queue.
  };

  Work take_turns(const Frame& frame, Strategy& strategy, Looks& looks) override {
    update_queue(frame);
    keep_room(looks.observers, queue_.size());
    Work work;
    credit_ = std::min(credit_ + rays_, rays_);
    while (credit_ > 0 && looks.observers.size() < queue_.size()) {
      looks.observers.push_back(entries_[queue_[looks.observers.size()]].index);
      const Work look = strategy.sense(frame, Due(looks.observers).last(1), looks.percepts);
      credit_ -= static_cast<std::int64_t>(look.rays);
      work += look;
    }
    std::ranges::rotate(queue_, queue_.begin() + static_cast<std::ptrdiff_t>(looks.observers.size()));
    return work;
  }

  void update_queue(const Frame& frame) {
    ++ticks_;
    entries_.resize(frame.id_limit);
    keep_room(queue_, frame.observers.size());
    for (const Agent& observer : frame.observers) {
      Entry& entry = entries_[observer.id];
      if (entry.last_present + 1 == ticks_ && entry.generation == observer.generation) entry.last_present = ticks_;
    }
    std::erase_if(queue_, [&](AgentId id) { return entries_[id].last_present != ticks_; });
    for (std::uint32_t index = 0; index < frame.observers.size(); ++index) {
      const Agent& observer = frame.observers[index];
      if (entries_[observer.id].last_present != ticks_) queue_.push_back(observer.id);
      entries_[observer.id] = {index, observer.generation, ticks_};
    }
  }

  std::int64_t rays_;
  std::int64_t credit_ = 0;  ///< Below 0, what is owed.
  std::uint64_t ticks_ = 1;
  std::vector<AgentId> queue_;
  std::vector<Entry> entries_;  ///< By id.
};

}  // namespace

std::unique_ptr<Schedule> make_ray_budget(std::uint64_t rays) { return std::make_unique<RayBudget>(rays); }

}  // namespace sensebench
