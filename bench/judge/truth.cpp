#include "bench/judge/truth.hpp"

#include <algorithm>

namespace sensebench {

std::optional<Grade> find_grade(std::span<const Percept> percepts, AgentId observer, AgentId target) {
  const auto found = std::ranges::lower_bound(percepts, Percept{observer, target, Grade::kNone});
  if (found == percepts.end() || pair_key(*found) != pair_key(observer, target)) return std::nullopt;
  return found->grade;
}

Truth::Truth(reference::Reference& reference, Sense sense, const Frame& frame, std::optional<std::uint64_t> only)
    : reference_(reference), sense_(sense), frame_(frame), sound_ranges_m_(frame.targets.size()) {
  observers_.update(frame.observers, frame.id_limit);
  targets_.update(frame.targets, frame.id_limit);
  for (const Sound& sound : frame.sounds) sound_ranges_m_[sound.source] = sound.range_m;
  if (!only) {
    percepts_ = reference.perceive(sense, frame);
  } else if (const Agent* who = observers_.find(static_cast<AgentId>(*only >> 32U))) {
    const auto index = static_cast<std::uint32_t>(who - frame.observers.data());
    percepts_ = reference.perceive(sense, frame, std::span(&index, 1));
    std::erase_if(percepts_, [&](const Percept& percept) { return pair_key(percept) != *only; });
  }
}

Grade Truth::grade(AgentId observer, AgentId target) const {
  return find_grade(percepts_, observer, target).value_or(Grade::kNone);
}

std::optional<reference::Pair> Truth::pair(AgentId observer, AgentId target) const {
  const Agent* who = observers_.find(observer);
  const Agent* whom = targets_.find(target);
  if (who == nullptr || whom == nullptr) return std::nullopt;
  return reference::Pair(*who, *whom, frame_.open_doors);
}

float Truth::sound_range_m(const Agent& target) const {
  return sound_ranges_m_[static_cast<std::size_t>(&target - frame_.targets.data())];
}

bool Truth::after_some_move(const reference::Pair& pair, const std::function<bool(Grade)>& test,
                            std::size_t thread) const {
  if (sense_ == Sense::kSight) return reference_.sight().grade_after_some_move(pair, test);
  return reference_.hearing(thread).grade_after_some_move(pair, sound_range_m(*pair.target.agent), test);
}

}  // namespace sensebench
