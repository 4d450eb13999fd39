#include "core/sight/broad_phase.hpp"

#include <algorithm>

#include "core/base/memory.hpp"

namespace sensebench {

bool SightBroadPhase::is_looking(const Frame& frame, Due due, KindId kind) const {
  return states_[kind].rule().senses != 0 &&
         std::ranges::any_of(due, [&](std::uint32_t index) { return frame.observers[index].kind == kind; });
}

ObserverBatch SightBroadPhase::batch_of(const Frame& frame, Due due, KindId kind, std::size_t& left) {
  const SightState& state = states_[kind];
  const bool first_of_tick = states_.update(frame, kind);
  if (first_of_tick) {
    const std::span<const SightTarget> targets = state.targets();
    // Along a tall row of narrow cells, each target is near the one before.
    constexpr float kRowPoints = 8;
    target_grids_[kind].build(
        targets.size(), state.view().longest_range_m() / 8, [&](std::size_t target) { return targets[target].centre; },
        kRowPoints);
    keep_room(near_, targets.size());
  }
  left -= eyes_.build(frame, due, kind, state);
  return {kind, state, eyes_, targets_near_eyes(kind), first_of_tick};
}

// A schedule may ask for one observer at a time, and most targets are far from that one.
std::span<const std::uint32_t> SightBroadPhase::targets_near_eyes(KindId kind) {
  const Grid& grid = target_grids_[kind];
  if (eyes_.size() > 1) return grid.points();
  near_.clear();
  if (eyes_.size() == 0) return near_;
  const float reach_m = states_[kind].view().longest_range_m() + states_[kind].spread_m();
  grid.for_each_run(eyes_.eye(0), reach_m, [&](std::uint32_t first, std::uint32_t last) {
    near_.insert(near_.end(), grid.points().begin() + first, grid.points().begin() + last);
  });
  return near_;
}

std::size_t SightBroadPhase::memory_bytes() const {
  std::size_t bytes = states_.memory_bytes() + eyes_.memory_bytes() + heap_bytes(near_);
  for (const Grid& grid : target_grids_) bytes += grid.memory_bytes();
  return bytes;
}

}  // namespace sensebench
