#include "core/sight/eye_grid.hpp"

#include "core/base/memory.hpp"

namespace sensebench {

void EyeGrid::build(const Frame& frame, Due due, KindId kind, const View& view) {
  chosen_.clear();
  keep_room(chosen_, due.size());
  for (const std::uint32_t index : due) {
    if (frame.observers[index].kind == kind) chosen_.push_back(index);
  }
  const std::size_t count = chosen_.size();
  // Narrower cells fit the circle of the range more tightly, and give more and shorter runs.
  grid_.build(count, view.longest_range_m() / 4, [&](std::size_t i) { return frame.observers[chosen_[i]].eye; });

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
