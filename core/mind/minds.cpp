#include "core/mind/minds.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench {

Minds::Minds(const Rule& rule, const AwarenessRule& timers, float loudest_m) : timers_(timers), loudest_m_(loudest_m) {
  if (timers.meter) meters_.emplace(rule, *timers.meter);
  for (const Kind& kind : rule.kinds) {
    float& longest_m = sight_range_m_.emplace_back(0.0F);
    for (const Zone& zone : kind.sight.zones) longest_m = std::max(longest_m, zone.range_m);
  }
}

inline const Agent* Minds::Finder::find(const std::vector<Agent>& agents, AgentId id_limit, AgentId id) {
  const auto remembered = [&]() -> const Agent* {
    const std::size_t index = id < index_of_.size() ? index_of_[id] : agents.size();
    return index < agents.size() && agents[index].id == id ? &agents[index] : nullptr;
  };
  if (const Agent* agent = remembered(); agent != nullptr || std::exchange(searched_, true)) return agent;
  index_of_.resize(id_limit);
  for (std::uint32_t index = 0; index < agents.size(); ++index) index_of_[agents[index].id] = index;
  return remembered();
}

inline void Minds::Finder::prefetch(const std::vector<Agent>& agents, AgentId id) const {
  if (id < index_of_.size() && index_of_[id] < agents.size()) prefetch_record(agents[index_of_[id]]);
}

void Minds::focus_on(const Frame& frame, std::span<const Percept> percepts) {
  minds_.resize(frame.id_limit);
  focused_.clear();
  keep_room(focused_, frame.observers.size());
  observers_.new_frame();
  targets_.new_frame();
  for (std::size_t i = 0; i < percepts.size(); ++i) {
    // Minds and agents are scattered in memory, and prefetching them halves the time.
    constexpr std::size_t kAhead = 12;
    if (const AgentId soon = percepts[std::min(i + kAhead, percepts.size() - 1)].observer; soon < minds_.size()) {
      prefetch_record(minds_[soon]);
      observers_.prefetch(frame.observers, soon);
    }
    const Percept& percept = percepts[i];
    const Agent* observer = observers_.find(frame.observers, frame.id_limit, percept.observer);
    const Agent* target = targets_.find(frame.targets, frame.id_limit, percept.target);
    if (target == nullptr) {
      const auto emitter = std::ranges::find(frame.emitters, percept.target, &Agent::id);
      if (emitter != frame.emitters.end()) target = &*emitter;
    }
    if (observer == nullptr || target == nullptr || percept.grade == Grade::kNone) continue;
    Focus& focus = minds_[observer->id].focus;
    if (focus.targets++ == 0) focused_.push_back(observer);
    // Position breaks ties, so that the order of the percepts does not matter.
    const Vec3 at = target->feet;
    const float distance_squared = length_squared(at - observer->feet);
    if (std::tie(focus.grade, distance_squared, at.x, at.z) <
        std::tie(percept.grade, focus.distance_squared, focus.where.x, focus.where.z)) {
      focus = {at, distance_squared, focus.targets, percept.grade, {target->id, target->generation}};
    }
  }
}

Awareness::Stimulus Minds::take_focus(const Agent& observer, float longest_m) {
  Mind& mind = minds_[observer.id];
  if (std::exchange(mind.generation, observer.generation) != observer.generation) mind.awareness = {};
  if (mind.focus.targets == 0) return {};
  const Focus focus = std::exchange(mind.focus, {.source = mind.focus.source});
  return {focus.grade, focus.where,
          timers_.delay_s(widen(std::sqrt(focus.distance_squared)), widen(longest_m), focus.targets)};
}

void Minds::see(const Frame& frame, std::span<const std::uint32_t> looked, std::span<const Percept> percepts) {
  focus_on(frame, meters_ ? meters_->follow(frame, looked, percepts) : percepts);
  const double before_s = std::exchange(last_seen_s_, frame.time_s).value_or(frame.time_s);
  const auto take_in = [&](const Agent& observer) {
    Awareness::Stimulus stimulus = take_focus(observer, sight_range_m_[observer.kind]);
    if (meters_) stimulus.delay_s = 0;
    minds_[observer.id].awareness.see(stimulus, frame.time_s, before_s, timers_);
  };
  if (meters_) {
    // A meter fills between looks too.
    std::ranges::for_each(frame.observers, take_in);
  } else {
    for (const std::uint32_t index : looked) take_in(frame.observers[index]);
  }
}

void Minds::hear(const Frame& frame, std::span<const Percept> percepts) {
  focus_on(frame, percepts);
  for (const Agent* listener : focused_) {
    const Awareness::Stimulus stimulus = take_focus(*listener, loudest_m_);
    minds_[listener->id].awareness.hear(stimulus, frame.time_s, timers_);
  }
}

void Minds::prefetch(AgentId observer) const {
  if (observer < minds_.size()) prefetch_record(minds_[observer]);
}

const Awareness& Minds::of(const Agent& observer) const {
  static constexpr Awareness kBlank;
  const bool known = observer.id < minds_.size() && minds_[observer.id].generation == observer.generation;
  return known ? minds_[observer.id].awareness : kBlank;
}

}  // namespace sensebench
