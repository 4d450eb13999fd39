#include "core/model/last_looks.hpp"

#include <algorithm>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench {

void LastLooks::begin_tick(const Frame& frame) {
  ++now_;
  lives_.resize(frame.id_limit);
  for (const std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (const Agent& agent : *agents) {
      Life& life = lives_[agent.id];
      if (life.present_on + 1 < now_ || life.generation != agent.generation) life.began_on = now_;
      life.generation = agent.generation;
      life.present_on = now_;
    }
  }
  for (const Agent& observer : frame.observers) {
    Life& life = lives_[observer.id];
    if (std::exchange(life.observed_on, now_) + 1 < now_) life.looked_on = 0;
  }
}

void LastLooks::record(const Frame& frame, std::span<const std::uint32_t> looked, std::span<const Percept> percepts) {
  const auto move_front = [&](std::uint32_t& from, std::uint32_t& to) {
    const std::uint32_t moved = from;
    from = std::exchange(sightings_[moved].next, std::exchange(to, moved));
  };
  for (const std::uint32_t index : looked) {
    Life& life = lives_[frame.observers[index].id];
    life.looked_on = now_;
    while (life.first_sighting != kEnd) move_front(life.first_sighting, first_free_);
  }
  keep_room(sightings_, std::max(2 * percepts.size(), frame.observers.size()));
  for (const Percept& percept : percepts) {
    if (first_free_ == kEnd) {
      first_free_ = static_cast<std::uint32_t>(sightings_.size());
      sightings_.emplace_back();
    }
    sightings_[first_free_].percept = percept;
    move_front(first_free_, lives_[percept.observer].first_sighting);
  }
}

std::vector<Percept> LastLooks::all(const Frame& frame) const {
  std::vector<Percept> seen;
  for (const Agent& observer : frame.observers)
    for_each_seen(observer.id, [&](const Percept& percept) { seen.push_back(percept); });
  std::ranges::sort(seen);
  return seen;
}

std::size_t LastLooks::memory_bytes() const { return heap_bytes(lives_, sightings_); }

}  // namespace sensebench
