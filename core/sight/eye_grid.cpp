#include "core/sight/eye_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/memory.hpp"

namespace sensebench {

void EyeGrid::build(const Frame& frame, Due due, KindId kind, const View& view) {
  chosen_.clear();
  keep_room(chosen_, due.size());
  float shortest_gaze_squared = 1;
  const float pitch_weight = view.has_wedge() ? 0 : 1;
  for (const std::uint32_t index : due) {
    const Agent& observer = frame.observers[index];
    if (observer.kind != kind) continue;
    chosen_.push_back(index);
    const Vec3 gaze{observer.gaze.x, observer.gaze.y * pitch_weight, observer.gaze.z};
    shortest_gaze_squared = std::min(shortest_gaze_squared, length_squared(gaze));
  }
  // A gaze of zero, or the plan of a pitched one for a wedge, leaves the centre short of its place by this much.
  const ViewBound bound = view.bound();
  radius_m_ = bound.radius_m + bound.ahead_m * (1 - std::sqrt(shortest_gaze_squared));

  // A run costs about as much as two dozen observers in it, which sets the best height of a row.
  constexpr float kRowPoints = 27;
  const std::size_t count = chosen_.size();
  const auto centre = [&](std::size_t i) {
    const Agent& observer = frame.observers[chosen_[i]];
    return observer.eye + observer.gaze * bound.ahead_m;
  };
  grid_.build(count, bound.radius_m / 6, centre, kRowPoints);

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
