#include "bench/judge/answers.hpp"

#include <algorithm>
#include <utility>

namespace sensebench {

void Answers::update(const Frame& frame, const Looks& looks) {
  std::vector<State> earlier = std::exchange(agents_, std::vector<State>(frame.id_limit));
  earlier.resize(frame.id_limit);
  for (const std::vector<Agent>* agents : {&frame.targets, &frame.observers}) {
    for (const Agent& agent : *agents) {
      const State& was = earlier[agent.id];
      agents_[agent.id] = {agent.generation, true, was.present && was.generation == agent.generation};
    }
  }
  // A percept for someone who is no observer counts as just given, so that it is judged and not excused.
  for (State& state : agents_) state.looked = true;
  for (const Agent& observer : frame.observers) agents_[observer.id].looked = false;
  for (const std::uint32_t index : looks.observers) agents_[frame.observers[index].id].looked = true;

  std::erase_if(percepts_,
                [&](const Percept& old) { return !carries_over(old.observer) || !carries_over(old.target); });
  before_ = percepts_;
  std::erase_if(percepts_, [&](const Percept& old) { return looked(old.observer); });
  const auto held = static_cast<std::ptrdiff_t>(percepts_.size());
  percepts_.insert(percepts_.end(), looks.percepts.begin(), looks.percepts.end());
  // The highest grade of a pair comes first, and is the one kept.
  const auto in_order = [](const Percept& a, const Percept& b) {
    return pair_key(a) != pair_key(b) ? pair_key(a) < pair_key(b) : a.grade > b.grade;
  };
  std::sort(percepts_.begin() + held, percepts_.end(), in_order);
  std::inplace_merge(percepts_.begin(), percepts_.begin() + held, percepts_.end(), in_order);
  const auto repeats = std::ranges::unique(percepts_, {}, [](const Percept& percept) { return pair_key(percept); });
  percepts_.erase(repeats.begin(), repeats.end());
}

bool Answers::holds(AgentId observer, AgentId target) const {
  return !looked(observer) && carries_over(observer) && carries_over(target);
}

}  // namespace sensebench
