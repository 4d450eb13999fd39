#include "bench/games/terrain.hpp"

#include <algorithm>

#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::play {
namespace {

/// The polygons joined to `start` by portals within `radius_m` of `centre`, the fewest hops first. `wall(anchor)` gets
/// the point nearest to the centre of each edge that cannot be passed.
template <typename Wall>
std::vector<PolygonId> polygons_near(const NavMesh& mesh, PolygonId start, Vec3 centre, float radius_m, OpenDoors doors,
                                     const Wall& wall) {
  std::vector<PolygonId> found{start};
  for (std::size_t visited = 0; visited < found.size(); ++visited) {
    const std::span<const NavEdge> edges = mesh.edges_of(found[visited]);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const Vec3 nearest =
          narrow(nearest_in_plan(widen(mesh.vertices[edges[i].vertex]),
                                 widen(mesh.vertices[edges[(i + 1) % edges.size()].vertex]), widen(centre)));
      if (!is_passable(edges[i], doors)) {
        wall(Anchor{found[visited], nearest});
      } else if (plan_distance(nearest, centre) <= radius_m && std::ranges::count(found, edges[i].neighbour) == 0) {
        found.push_back(edges[i].neighbour);
      }
    }
  }
  return found;
}

Anchor on_surface(const NavMesh& mesh, PolygonId polygon, Vec3 point) {
  return {polygon, {point.x, height_at(mesh, polygon, point), point.z}};
}

}  // namespace

Anchor slide(const NavMesh& mesh, const Anchor& from, Vec3 to, OpenDoors doors) {
  if (covers_in_plan(mesh, from.polygon, to)) return on_surface(mesh, from.polygon, to);
  Anchor best = from;
  const auto try_wall = [&](const Anchor& wall) {
    if (plan_distance(wall.point, to) < plan_distance(best.point, to)) best = wall;
  };
  // The spare millimetre lets it through a portal that it stands on, whatever the rounding.
  const float reach_m = plan_distance(from.point, to) + 0.001F;
  for (const PolygonId polygon : polygons_near(mesh, from.polygon, to, reach_m, doors, try_wall)) {
    if (covers_in_plan(mesh, polygon, to)) return on_surface(mesh, polygon, to);
  }
  return on_surface(mesh, best.polygon, best.point);
}

std::vector<Vec3> points_around(const NavMesh& mesh, const Anchor& centre, float radius_m, std::size_t count,
                                Random& random, OpenDoors doors) {
  constexpr std::size_t kTriesForEach = 16;
  const std::vector<PolygonId> near =
      polygons_near(mesh, centre.polygon, centre.point, radius_m, doors, [](const Anchor& /*wall*/) {});
  Box3 box;
  for (const PolygonId polygon : near) {
    for (const NavEdge& edge : mesh.edges_of(polygon)) box.add(mesh.vertices[edge.vertex]);
  }
  const auto draw = [&](int axis) {
    const float middle = centre.point[axis];
    return random.between(std::max(box.min[axis], middle - radius_m), std::min(box.max[axis], middle + radius_m));
  };
  std::vector<Vec3> points;
  for (std::size_t attempt = 0; attempt < count * kTriesForEach && points.size() < count; ++attempt) {
    const Vec3 point{draw(0), 0, draw(2)};
    if (plan_distance(point, centre.point) > radius_m) continue;
    const auto under = std::ranges::find_if(near, [&](PolygonId each) { return covers_in_plan(mesh, each, point); });
    if (under != near.end()) points.push_back(on_surface(mesh, *under, point).point);
  }
  if (points.empty()) points.push_back(centre.point);
  return points;
}

}  // namespace sensebench::play
