#include "core/senses/held_looks.hpp"

#include <algorithm>
#include <utility>

namespace sensebench::library {

void HeldLooks::make_room(std::size_t more, std::size_t observers) {
  if (pool_.size() + more <= pool_.capacity()) return;
  std::size_t live = more;
  for (const Held& held : held_) live += held.count;
  spare_.clear();
  keep_room(spare_, std::max(3 * live, 6 * observers));
  for (Held& held : held_) {
    const auto first = pool_.begin() + std::exchange(held.first, static_cast<std::uint32_t>(spare_.size()));
    spare_.insert(spare_.end(), first, first + held.count);
  }
  std::swap(pool_, spare_);
  spare_.clear();
  spare_.reserve(pool_.capacity());
}

void HeldLooks::append(const Roster& roster, const Looks& looks) {
  const Frame& frame = roster.frame();
  held_.resize(frame.id_limit);
  marks_.resize(frame.id_limit);
  make_room(looks.percepts.size() + 1, frame.observers.size());

  busy_.reserve_more(frame.observers.size());
  for (const std::uint32_t index : looks.observers) {
    busy_.push_if(frame.observers[index].id, true);
    prefetch_line(&held_[frame.observers[index].id]);
  }
  for (const Percept& percept : looks.percepts) ++held_[percept.observer].fresh;
  auto end = static_cast<std::uint32_t>(pool_.size());
  for (const AgentId observer : busy_.drain()) {
    Held& held = held_[observer];
    held.fresh_end = std::exchange(end, end + held.fresh);
    const bool is_busy = held.count + held.fresh > 0;
    busy_.push_if(observer, is_busy);
    held.looked_s = is_busy ? held.looked_s : frame.time_s;
    prefetch_line(pool_.data() + held.first);
  }
  pool_.resize(end);
  for (const Percept& percept : looks.percepts) {
    const Agent& target = frame.targets[roster.slot(percept.target).target];
    Sighting& sighting = pool_[held_[percept.observer].fresh_end++];
    sighting.target = Roster::handle_of(target);
    sighting.where = target.feet;
    sighting.grade = percept.grade;
  }
}

void HeldLooks::compare(AgentId observer, double now_s) {
  Held& held = held_[observer];
  const std::span<const Sighting> before = of(observer);
  const std::span<const Sighting> now = std::span(pool_).subspan(held.fresh_end - held.fresh, held.fresh);
  const double before_s = held.looked_s;
  held = {held.fresh_end - held.fresh, held.fresh, 0, 0, now_s};

  // Most looks find what the last one did, in the same order.
  const auto is_same = [](const Sighting& a, const Sighting& b) { return a.target == b.target && a.grade == b.grade; };
  if (std::ranges::equal(before, now, is_same)) return;

  changes_.reserve_more(before.size() + now.size());
  for (const Sighting& old : before) marks_[Roster::id_of(old.target.bits)] = &old;
  for (const Sighting& fresh : now) {
    const Sighting*& mark = marks_[Roster::id_of(fresh.target.bits)];
    const Sighting* old = mark != nullptr && mark->target == fresh.target ? std::exchange(mark, nullptr) : nullptr;
    changes_.push_if({observer, fresh, now_s}, old == nullptr || old->grade != fresh.grade);
  }
  for (const Sighting& old : before) {
    const bool is_lost = std::exchange(marks_[Roster::id_of(old.target.bits)], nullptr) != nullptr;
    changes_.push_if({observer, {old.target, old.where}, before_s}, is_lost);
  }
}

std::span<const HeldLooks::Change> HeldLooks::follow(const Roster& roster, const Looks& looks) {
  append(roster, looks);
  changes_.reserve_more(roster.frame().observers.size());
  for (const AgentId observer : busy_.drain()) compare(observer, roster.frame().time_s);
  return changes_.drain();
}

}  // namespace sensebench::library
