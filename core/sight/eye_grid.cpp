#include "core/sight/eye_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/memory.hpp"

namespace sensebench {

void EyeGrid::choose(const Frame& frame, Due due, KindId kind, const Outlook& outlook) {
  chosen_.resize(due.size());
  const std::span<const Mark> marks = outlook.marks();
  std::size_t count = 0;
  const auto keep_those = [&](const auto& wanted) {
    for (const std::uint32_t index : due) {
      const Agent& observer = frame.observers[index];
      chosen_[count] = index;
      count += static_cast<std::size_t>(observer.kind == kind) & static_cast<std::size_t>(wanted(observer.eye));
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
  chosen_.resize(count);
}

void EyeGrid::build(const Frame& frame, Due due, KindId kind, const Outlook& outlook) {
  keep_room(chosen_, due.size());
  choose(frame, due, kind, outlook);
  const std::size_t count = chosen_.size();

  const ViewBound bound = outlook.view().bound();
  const float pitch_weight = outlook.view().has_wedge() ? 0 : 1;
  float shortest_gaze_squared = 1;
  const auto centre = [&](std::size_t i) {
    const Agent& observer = frame.observers[chosen_[i]];
    const Vec3 gaze{observer.gaze.x, observer.gaze.y * pitch_weight, observer.gaze.z};
    shortest_gaze_squared = std::min(shortest_gaze_squared, length_squared(gaze));
    return observer.eye + gaze * bound.ahead_m;
  };
  // Starting a run costs as much as testing a few dozen observers, which sets the best height of a row.
  constexpr float kRowPoints = 48;
  grid_.build(count, bound.radius_m / 6, centre, kRowPoints);
  // A gaze of zero, or the plan of a pitched one for a wedge, leaves the centre short of its place by this much.
  radius_m_ = bound.radius_m + bound.ahead_m * (1 - std::sqrt(shortest_gaze_squared));

  Columns& c = columns_;
  for (std::vector<float>* column : {&c.eye_x, &c.eye_y, &c.eye_z, &c.gaze_x, &c.gaze_y, &c.gaze_z, &c.feet_y}) {
    keep_room(*column, count + kOverrun);
    column->resize(count + kOverrun);
  }
  keep_room(ids_, count);
  ids_.resize(count);
  for (std::size_t slot = 0; slot < count; ++slot) {
    const Agent& observer = frame.observers[chosen_[grid_.points()[slot]]];
    c.eye_x[slot] = observer.eye.x;
    c.eye_y[slot] = observer.eye.y;
    c.eye_z[slot] = observer.eye.z;
    c.gaze_x[slot] = observer.gaze.x;
    c.gaze_y[slot] = observer.gaze.y;
    c.gaze_z[slot] = observer.gaze.z;
    c.feet_y[slot] = observer.feet.y;
    ids_[slot] = observer.id;
  }
}

std::size_t EyeGrid::memory_bytes() const {
  const Columns& c = columns_;
  return grid_.memory_bytes() +
         heap_bytes(c.eye_x, c.eye_y, c.eye_z, c.gaze_x, c.gaze_y, c.gaze_z, c.feet_y, chosen_, ids_);
}

}  // namespace sensebench
