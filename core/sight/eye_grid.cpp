#include "core/sight/eye_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/memory.hpp"

namespace sensebench {

std::size_t EyeGrid::choose(const Frame& frame, Due due, KindId kind, const SightState& state) {
  chosen_.clear();
  chosen_.reserve_more(due.size());
  const std::span<const SightTarget> targets = state.targets();
  std::size_t of_kind = 0;
  const auto keep_those = [&](const auto& wanted) {
    for (const std::uint32_t index : due) {
      const Agent& agent = frame.observers[index];
      if (agent.kind != kind) continue;
      ++of_kind;
      if (wanted(agent.eye)) chosen_.push_if({agent.eye, agent.feet.y, agent.gaze, agent.id}, true);
    }
  };
  const auto in_reach = [](Vec3 eye, const SightTarget& target) {
    const Vec3 offset = target.centre - eye;
    return offset.x * offset.x + offset.z * offset.z <= target.reach_m * target.reach_m;
  };
  // With few targets, culling the observers that are far from all of them is cheaper than sorting those observers.
  constexpr std::size_t kFewTargets = 6;
  if (targets.size() == 1) {
    keep_those([&, target = targets.front()](Vec3 eye) { return in_reach(eye, target); });
  } else if (targets.size() <= kFewTargets) {
    keep_those([&](Vec3 eye) {
      return std::ranges::any_of(targets, [&](const SightTarget& target) { return in_reach(eye, target); });
    });
  } else {
    keep_those([](Vec3 /*eye*/) { return true; });
  }
  return of_kind;
}

std::size_t EyeGrid::build(const Frame& frame, Due due, KindId kind, const SightState& state) {
  const std::size_t of_kind = choose(frame, due, kind, state);
  const ViewBound bound = state.view().bound();
  const float pitch_weight = state.view().has_wedge() ? 0 : 1;
  float shortest_gaze_squared = 1;
  const auto centre = [&](std::size_t i) {
    const Observer& observer = chosen_[i];
    const Vec3 gaze{observer.gaze.x, observer.gaze.y * pitch_weight, observer.gaze.z};
    shortest_gaze_squared = std::min(shortest_gaze_squared, length_squared(gaze));
    return observer.eye + gaze * bound.ahead_m;
  };
  // Starting a run costs as much as testing a few dozen observers, which sets the best height of a row.
  constexpr float kRowPoints = 18;
  grid_.build(size(), bound.radius_m / 24, centre, kRowPoints);
  // A zero gaze, or a pitched one projected for a wedge, leaves the centre too near the eye. The radius makes up for
  // it.
  radius_m_ = bound.radius_m + bound.ahead_m * (1 - std::sqrt(shortest_gaze_squared));

  Columns& c = columns_;
  if (c.id.size() < size() + kSimdOverrun) {
    c.id.resize(size() + size() / 2 + kSimdOverrun);
    for (std::vector<float>* column : {&c.eye_x, &c.eye_y, &c.eye_z, &c.feet_y, &c.gaze_x, &c.gaze_y, &c.gaze_z}) {
      column->resize(c.id.size());
    }
  }
  fill_columns();
  return of_kind;
}

std::size_t EyeGrid::memory_bytes() const {
  const Columns& c = columns_;
  return grid_.memory_bytes() +
         heap_bytes(chosen_, c.eye_x, c.eye_y, c.eye_z, c.feet_y, c.gaze_x, c.gaze_y, c.gaze_z, c.id);
}

}  // namespace sensebench
