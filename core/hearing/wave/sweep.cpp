#include "core/hearing/wave/sweep.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/base/memory.hpp"

namespace sensebench::wave {
namespace {

/// Conservative range test for the edge from a to b: whether its infinite line is within `reach_m` of the origin.
bool line_in_reach(Vec2d a, Vec2d b, double reach_m) {
  return cross(a, b) * cross(a, b) <= reach_m * reach_m * dot(b - a, b - a);
}

template <typename T>
void prefetch_if_any(const std::pmr::vector<T>& all, std::size_t index) {
  prefetch_line(all.data() + std::min(index, all.size()));
}

}  // namespace

bool Sweep::run(std::span<const Root> roots, OpenDoors doors, std::size_t max_beams) {
  roots_ = roots;
  doors_ = doors;
  beams_.clear();
  corners_.clear();
  nearest_door_m_ = std::numeric_limits<double>::infinity();
  for (std::uint32_t root = 0; root < roots.size(); ++root) gather_root_triangles(root);
  std::size_t done = beams_.size();
  for (std::size_t i = 0; i < done; ++i) leave_root_triangle(beams_[i]);

  // A line crosses no triangle twice. The cap on rounds stops a beam that degenerate triangles lead in a circle.
  for (std::size_t round = 0; done < beams_.size() && round < tri_mesh_.triangles().size(); ++round) {
    if (beams_.size() > max_beams) return false;
    beams_.reserve_more(2 * (beams_.size() - done));
    corners_.reserve_more(beams_.size() - done);
    const std::span<const Beam> front = beams().subspan(std::exchange(done, beams_.size()));
    for (const Beam& beam : front) cross_triangle(beam);
  }
  return true;
}

// Collects the triangles that touch the root, by flooding across every edge that the root lies on.
void Sweep::gather_root_triangles(std::uint32_t root) {
  const Location& location = roots_[root].location;
  const std::size_t first = beams_.size();
  beams_.add({.entry = edge_of(location.triangle, 0), .root = root});
  for (std::size_t next = first; next < beams_.size(); ++next) {
    const NavTriangle& triangle = tri_mesh_.triangles()[triangle_of(beams_[next].entry)];
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec2d from = to_double(triangle.vertices[i]) - location.at;
      const Vec2d to = to_double(triangle.vertices[after(i)]) - location.at;
      if (cross(from, to) > 0 || dot(from, to) > 0) continue;
      const EdgeId beyond = pass(triangle.across[i], from, to);
      const auto is_beyond = [&](const Beam& beam) { return triangle_of(beam.entry) == triangle_of(beyond); };
      if (beyond == kWall || std::ranges::any_of(beams().subspan(first), is_beyond)) continue;
      beams_.add({.entry = beyond, .root = root});
    }
  }
}

void Sweep::leave_root_triangle(Beam beam) {
  const Root& root = roots_[beam.root];
  const NavTriangle& triangle = tri_mesh_.triangles()[triangle_of(beam.entry)];
  for (std::uint32_t i = 0; i < 3; ++i) {
    const Vec2d from = to_double(triangle.vertices[i]) - root.location.at;
    const Vec2d to = to_double(triangle.vertices[after(i)]) - root.location.at;
    const bool from_wanted = cross(root.only_left_of, from) >= 0;
    const bool to_wanted = cross(root.only_left_of, to) >= 0;
    if (from_wanted && triangle.corners[i] != kNoCorner) corners_.add({triangle.corners[i], beam.root});
    if (cross(from, to) <= 0 || !(from_wanted || to_wanted)) continue;
    const Wedge wedge{from_wanted ? from : root.only_left_of, to_wanted ? to : -root.only_left_of};
    const EdgeId beyond = pass(triangle.across[i], from, to);
    if (beyond != kWall) beams_.add({wedge, beyond, beam.root});
  }
}

//          apex
//          /  \          A beam comes up through its entry. It goes on through one
//    left /____\ right   of the other two edges, or the apex splits it between them.
inline void Sweep::cross_triangle(const Beam& beam) {
  const Root& root = roots_[beam.root];
  const NavTriangle& triangle = tri_mesh_.triangles()[triangle_of(beam.entry)];
  const std::uint32_t at_left = vertex_of(beam.entry);
  const std::uint32_t at_right = after(at_left);
  const std::uint32_t at_apex = after(at_right);
  const Vec2d left = to_double(triangle.vertices[at_left]) - root.location.at;
  const Vec2d right = to_double(triangle.vertices[at_right]) - root.location.at;
  const Vec2d apex = to_double(triangle.vertices[at_apex]) - root.location.at;

  const CornerId corner = triangle.corners[at_apex];
  prefetch_if_any(tri_mesh_.corners(), corner);
  prefetch_if_any(tri_mesh_.triangles(), triangle_of(triangle.across[at_right]));
  prefetch_if_any(tri_mesh_.triangles(), triangle_of(triangle.across[at_apex]));
  corners_.push_if({corner, beam.root}, all_true(corner != kNoCorner, beam.wedge.holds(apex)));

  const bool goes_right = cross(beam.wedge.right, apex) > 0;
  const bool goes_left = !all_true(goes_right, cross(apex, beam.wedge.left) <= 0);
  const std::array bounds{beam.wedge.right, apex, beam.wedge.left};
  const EdgeId right_exit = pass(triangle.across[at_right], right, apex);
  const EdgeId left_exit = pass(triangle.across[at_apex], apex, left);
  beams_.push_if({{bounds[0], bounds[2 - std::size_t{goes_left}]}, right_exit, beam.root},
                 all_true(goes_right, right_exit != kWall, line_in_reach(right, apex, root.reach_m)));
  beams_.push_if({{bounds[std::size_t{goes_right}], bounds[2]}, left_exit, beam.root},
                 all_true(goes_left, left_exit != kWall, line_in_reach(apex, left, root.reach_m)));
}

inline EdgeId Sweep::pass(EdgeId across, Vec2d from, Vec2d to) {
  if (!is_door(across)) [[likely]] {
    return across;
  }
  nearest_door_m_ = std::min(nearest_door_m_, length(nearest_to_origin(from, to)));
  return tri_mesh_.through_door(across, doors_);
}

}  // namespace sensebench::wave
