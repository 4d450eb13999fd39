#include "bench/judge/truth.hpp"

#include <algorithm>

namespace sensebench {

std::optional<Grade> find_grade(std::span<const Percept> percepts, AgentId observer, AgentId target) {
  const auto found = std::ranges::lower_bound(percepts, Percept{observer, target, Grade::kNone});
  if (found == percepts.end() || pair_key(*found) != pair_key(observer, target)) return std::nullopt;
  return found->grade;
}

Truth::Truth(reference::Reference& reference, Sense sense, const Frame& frame, std::optional<std::uint64_t> only,
             std::span<const Percept> kept)
    : reference_(&reference), sense_(sense), frame_(&frame) {
  auto& [observers, targets, sound_ranges_m, percepts] = *shared_;
  observers.update(frame.observers, frame.id_limit);
  targets.update(frame, sense);
  sound_ranges_m.resize(frame.id_limit);
  for (const Sound& sound : frame.sounds) sound_ranges_m[frame.source_of(sound).id] = sound.range_m;

  if (!only) {
    percepts = reference.perceive(sense, frame);
  } else if (const Agent* who = observers.find(static_cast<AgentId>(*only >> 32U))) {
    const auto index = static_cast<std::uint32_t>(who - frame.observers.data());
    percepts = reference.perceive(sense, frame, std::span(&index, 1));
    std::erase_if(percepts, [&](const Percept& percept) { return pair_key(percept) != *only; });
  }
  keep(kept);
  expected_ = percepts_.size();
}

void Truth::keep(std::span<const Percept> kept) {
  if (sense_ != Sense::kSight || !reference_->world().rule().keeps()) {
    percepts_ = shared_->percepts;
    return;
  }
  kept_.assign(kept.begin(), kept.end());
  percepts_ = reference_->keep_seeing(*frame_, shared_->percepts, kept);
}

Truth Truth::keeping(std::span<const Percept> kept) const {
  Truth other = *this;
  other.keep(kept);
  return other;
}

Truth Truth::metered(std::span<const Percept> grades) const {
  Truth other = *this;
  other.percepts_.assign(grades.begin(), grades.end());
  other.is_metered_ = true;
  return other;
}

Grade Truth::grade(AgentId observer, AgentId target) const {
  return find_grade(percepts_, observer, target).value_or(Grade::kNone);
}

std::optional<reference::Pair> Truth::pair(AgentId observer_id, AgentId target_id) const {
  if (observer(observer_id) == nullptr || target(target_id) == nullptr) return std::nullopt;
  reference::Pair both(*observer(observer_id), *target(target_id), *frame_);
  both.kept = find_grade(kept_, observer_id, target_id).has_value();
  return both;
}

bool Truth::after_some_move(const reference::Pair& pair, const std::function<bool(Grade)>& test,
                            std::size_t thread) const {
  if (sense_ == Sense::kHearing)
    return reference_->hearing(thread).grade_after_some_move(pair, sound_range_m(*pair.target.agent), test);
  // A move can take a target out of view, but it leaves its meter as it is.
  return reference_->sight().grade_after_some_move(pair, [&](Grade moved) {
    return test(is_metered_ && moved != Grade::kNone ? grade(pair.observer.agent->id, pair.target.agent->id) : moved);
  });
}

}  // namespace sensebench
