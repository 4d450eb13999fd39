#include "core/mind/memory.hpp"

#include <algorithm>

#include "core/base/memory.hpp"

namespace sensebench {

void Memory::record(const Agent& target, LayerMask layer, double now_s) {
  forget(target.id);
  if (oldest_first_.size() == capacity_) oldest_first_.erase(oldest_first_.begin());
  oldest_first_.push_back({target.id, target.generation, layer, target.feet, now_s});
}

void Memory::prefetch() const {
  for (const Recollection& seen : oldest_first_) prefetch_line(&seen);
  prefetch_line(oldest_first_.data() + oldest_first_.size());
}

bool Memory::has_seen(const Agent& target) const {
  return std::ranges::any_of(oldest_first_, [&](const Recollection& seen) {
    return seen.id == target.id && seen.generation == target.generation;
  });
}

std::optional<Recollection> Memory::latest_on(LayerMask layers) const {
  auto seen = seen_on(layers);
  return seen.empty() ? std::nullopt : std::optional(seen.front());
}

void Memory::forget(AgentId id) {
  std::erase_if(oldest_first_, [&](const Recollection& seen) { return seen.id == id; });
}

void Memory::forget_older_than(double age_s, double now_s) {
  std::erase_if(oldest_first_, [&](const Recollection& seen) { return now_s - seen.when_s > age_s; });
}

void Memory::forget_missing(const AgentIndex& targets) {
  std::erase_if(oldest_first_, [&](const Recollection& seen) {
    const Agent* target = targets.find(seen.id);
    return target == nullptr || target->generation != seen.generation;
  });
}

}  // namespace sensebench
