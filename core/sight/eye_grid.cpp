#include "core/sight/eye_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/memory.hpp"

namespace sensebench {

std::size_t EyeGrid::choose(const Frame& frame, Due due, KindId kind, const Outlook& outlook) {
  chosen_.clear();
  chosen_.expect(due.size());
  const std::span<const Mark> marks = outlook.marks();
  std::size_t of_kind = 0;
  const auto keep_those = [&](const auto& wanted) {
    for (const std::uint32_t index : due) {
      const Agent& agent = frame.observers[index];
      if (agent.kind != kind) continue;
      ++of_kind;
      if (wanted(agent.eye)) chosen_.offer({agent.eye, agent.feet.y, agent.gaze, agent.id}, true);
    }
  };
  const auto in_reach = [](Vec3 eye, const Mark& mark) {
    const Vec3 offset = mark.centre - eye;
    return offset.x * offset.x + offset.z * offset.z <= mark.reach_m * mark.reach_m;
  };
  // With a few marks, leaving out those who are far from them all costs less than sorting them.
  constexpr std::size_t kFewMarks = 6;
  if (marks.size() == 1) {
    keep_those([&, mark = marks.front()](Vec3 eye) { return in_reach(eye, mark); });
  } else if (marks.size() <= kFewMarks) {
    keep_those(
        [&](Vec3 eye) { return std::ranges::any_of(marks, [&](const Mark& mark) { return in_reach(eye, mark); }); });
  } else {
    keep_those([](Vec3 /*eye*/) { return true; });
  }
  return of_kind;
}

std::size_t EyeGrid::build(const Frame& frame, Due due, KindId kind, const Outlook& outlook) {
  const std::size_t of_kind = choose(frame, due, kind, outlook);
  const ViewBound bound = outlook.view().bound();
  const float pitch_weight = outlook.view().has_wedge() ? 0 : 1;
  float shortest_gaze_squared = 1;
  const auto centre = [&](std::size_t i) {
    const Observer& observer = chosen_[i];
    const Vec3 gaze{observer.gaze.x, observer.gaze.y * pitch_weight, observer.gaze.z};
    shortest_gaze_squared = std::min(shortest_gaze_squared, length_squared(gaze));
    return observer.eye + gaze * bound.ahead_m;
  };
  // Starting a run costs as much as testing a few dozen observers, which sets the best height of a row.
  constexpr float kRowPoints = 24;
  grid_.build(size(), bound.radius_m / 6, centre, kRowPoints);
  // A gaze of zero, or the plan of a pitched one for a wedge, leaves the centre short of its place by this much.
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
  return chosen_.memory_bytes() + grid_.memory_bytes() +
         heap_bytes(c.eye_x, c.eye_y, c.eye_z, c.feet_y, c.gaze_x, c.gaze_y, c.gaze_z, c.id);
}

}  // namespace sensebench
