#include "bench/reference/visibility.hpp"

#include <algorithm>
#include <cstddef>

namespace sensebench::reference {

void Visibility::look(const Triangulation& mesh, const Location& from, double reach_m, OpenDoors doors) {
  from_ = from.point;
  root_triangles_.assign(1, from.triangle);
  beams_.clear();
  vertices_.clear();

  const auto leave_by = [&](SideId side, std::uint32_t depth, Vec3d right, Vec3d left) {
    const SideId entry = mesh.across(side, doors);
    // A line crosses a triangle once. Only degenerate triangles could lead a beam in a circle, and the depth ends that.
    if (entry == kNoSide || depth > mesh.triangle_count()) return;
    const Vec3d nearest = nearest_on_plan_segment(mesh.start(side), mesh.end(side), from_);
    if (length_squared(in_plan(nearest - from_)) <= reach_m * reach_m) beams_.push_back({entry, depth, right, left});
  };

  // A beam starts through each side that faces the point. A side that the point lies on leads to another root triangle.
  for (std::size_t i = 0; i < root_triangles_.size(); ++i) {
    const std::uint32_t triangle = root_triangles_[i];
    for (SideId side = 3 * triangle; triangle_of(side) == triangle; ++side) {
      vertices_.push_back(side);
      const Vec3d start = mesh.start(side);
      const Vec3d end = mesh.end(side);
      const SideId twin = mesh.across(side, doors);
      if (exact_side(from_, start, end) > 0) {
        leave_by(side, 1, start, end);
      } else if (twin != kNoSide && dot(in_plan(start - from_), end - from_) <= 0 &&
                 std::ranges::find(root_triangles_, triangle_of(twin)) == root_triangles_.end()) {
        root_triangles_.push_back(triangle_of(twin));
      }
    }
  }

  //              apex
  //   left_exit  /  \  right_exit
  //             /____\    the beam comes up through its entry
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
  for (std::size_t i = 0; i < beams_.size(); ++i) {
    const Beam beam = beams_[i];
    const SideId right_exit = next_side(beam.entry);
    const SideId left_exit = previous_side(beam.entry);
    const Vec3d apex = mesh.start(left_exit);
    const int past_right = exact_side(from_, beam.right, apex);
    const int past_left = exact_side(from_, beam.left, apex);
    if (past_right >= 0 && past_left <= 0) vertices_.push_back(left_exit);

    if (past_right <= 0) {
      leave_by(left_exit, beam.depth + 1, beam.right, beam.left);
    } else if (past_left >= 0) {
      leave_by(right_exit, beam.depth + 1, beam.right, beam.left);
    } else {
      leave_by(right_exit, beam.depth + 1, beam.right, apex);
      leave_by(left_exit, beam.depth + 1, apex, beam.left);
    }
  }
}

}  // namespace sensebench::reference
