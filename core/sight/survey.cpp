#include "core/sight/survey.hpp"

#include <algorithm>
#include <utility>

#include "core/base/memory.hpp"

namespace sensebench {

void Survey::begin_tick() {
  for (Marks& marks : kinds_) marks.current = false;
}

bool Survey::is_looking(const Frame& frame, Due due, KindId kind) const {
  return outlooks_[kind].rule().senses != 0 &&
         std::ranges::any_of(due, [&](std::uint32_t index) { return frame.observers[index].kind == kind; });
}

Watch Survey::watch_of(const Frame& frame, Due due, KindId kind, std::size_t& left) {
  const Outlook& outlook = outlooks_[kind];
  const bool first_of_tick = !std::exchange(kinds_[kind].current, true);
  if (first_of_tick) {
    outlooks_.update(frame, kind);
    const std::span<const Mark> marks = outlook.marks();
    // Along a tall row of narrow cells, each mark is near the one before.
    constexpr float kRowPoints = 8;
    kinds_[kind].grid.build(
        marks.size(), outlook.view().longest_range_m() / 8, [&](std::size_t mark) { return marks[mark].centre; },
        kRowPoints);
    keep_room(near_, marks.size());
  }
  left -= eyes_.build(frame, due, kind, outlook);
  return {kind, outlook, eyes_, marks_near_eyes(kind), first_of_tick};
}

// A schedule may ask for one observer at a time, and most marks are far from that one.
std::span<const std::uint32_t> Survey::marks_near_eyes(KindId kind) {
  const Grid& grid = kinds_[kind].grid;
  if (eyes_.size() > 1) return grid.points();
  near_.clear();
  if (eyes_.size() == 0) return near_;
  const float reach_m = outlooks_[kind].view().longest_range_m() + outlooks_[kind].spread_m();
  grid.for_each_run(eyes_.eye(0), reach_m, [&](std::uint32_t first, std::uint32_t last) {
    near_.insert(near_.end(), grid.points().begin() + first, grid.points().begin() + last);
  });
  return near_;
}

std::size_t Survey::memory_bytes() const {
  std::size_t bytes = outlooks_.memory_bytes() + eyes_.memory_bytes() + heap_bytes(near_);
  for (const Marks& marks : kinds_) bytes += marks.grid.memory_bytes();
  return bytes;
}

}  // namespace sensebench
