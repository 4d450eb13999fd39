#include "bench/trace/held_sightings.hpp"

#include <algorithm>

namespace sensebench {

std::vector<Percept> HeldSightings::update(const Frame& frame, std::span<const Percept> gains,
                                           std::span<const Percept> losses) {
  observers_.update(frame.observers, frame.id_limit);
  targets_.update(frame.targets, frame.id_limit);
  std::erase_if(held_, [&](const auto& entry) {
    return observers_.find(entry.second.observer) == nullptr || targets_.find(entry.second.target) == nullptr;
  });

  // The two columns do not say in which order a frame's events came. But a pair's gains and losses alternate, so
  // whichever it has more of came last, and with as many of each it ends as it began.
  struct Events {
    int balance = 0;
    std::optional<Percept> gain;
    std::optional<Percept> loss;
  };
  std::map<std::uint64_t, Events> by_pair;
  for (const Percept& gain : gains) {
    Events& events = by_pair[pair_key(gain)];
    ++events.balance;
    events.gain = gain;
  }
  for (const Percept& loss : losses) {
    Events& events = by_pair[pair_key(loss)];
    --events.balance;
    events.loss = loss;
  }
  unmatched_loss_.reset();
  for (const auto& [key, events] : by_pair) {
    if (events.balance > 0 || (events.balance == 0 && held_.contains(key))) {
      held_[key] = *events.gain;
    } else if (held_.erase(key) == 0 && !events.gain && targets_.find(events.loss->target) != nullptr) {
      unmatched_loss_ = events.loss;
    }
  }

  std::vector<Percept> sightings(held_.size());
  std::ranges::transform(held_, sightings.begin(), [](const auto& entry) { return entry.second; });
  return sightings;
}

}  // namespace sensebench
