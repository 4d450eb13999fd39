#include "bench/frames/walking.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

namespace sensebench {

std::vector<Crossing> walk_straight(const NavMesh& mesh, const Anchor& from, Vec3 heading, double length_m,
                                    OpenDoors doors) {
  constexpr std::size_t kMostCrossings = 4096;
  const Vec3d start = widen(from.point);
  const Vec3d ahead = start + widen(heading);
  std::vector<Crossing> crossings;
  for (PolygonId polygon = from.polygon; crossings.size() < kMostCrossings;) {
    const double done_m = crossings.empty() ? 0 : crossings.back().distance_m;
    // The way out is the edge whose ends lie on either side of the line, in the order that faces forward.
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    const NavEdge* exit = nullptr;
    double exit_m = done_m;
    for (std::size_t i = 0; i < edges.size() && exit == nullptr; ++i) {
      const Vec3d a = widen(mesh.vertices[edges[i].vertex]);
      const Vec3d b = widen(mesh.vertices[edges[(i + 1) % edges.size()].vertex]);
      const double side_a = plan_side(start, ahead, a);
      const double side_b = plan_side(start, ahead, b);
      if (side_a > 0 || side_b <= 0) continue;
      exit = &edges[i];
      exit_m = std::max(done_m, dot(lerp(a, b, side_a / (side_a - side_b)) - start, widen(heading)));
    }
    crossings.push_back({polygon, std::min(exit_m, length_m)});
    if (exit == nullptr || exit_m >= length_m || !is_passable(*exit, doors)) break;
    polygon = exit->neighbour;
  }
  return crossings;
}

}  // namespace sensebench
