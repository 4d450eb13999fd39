#include "bench/level/check/navmesh_probes.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "bench/level/check/facet.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {

NavMeshProbes::NavMeshProbes(const NavMesh& mesh) : bounds_(bounds_of(mesh.vertices)) {
  constexpr std::size_t kMostPolygons = 1000;
  const std::size_t stride = mesh.polygons.size() / kMostPolygons + 1;
  for (PolygonId id = 0; id < mesh.polygons.size(); ++id) {
    area_m2_ += plan_area(mesh, id);
    if (id % stride != 0) continue;
    Polygon& polygon = polygons_.emplace_back(Polygon{.area_m2 = plan_area(mesh, id)});
    const Vec3 centre = centre_of(mesh, id);
    const auto towards = [&](Vec3 point, float share) {
      Vec3 between = lerp(centre, point, share);
      between.y = height_at(mesh, id, between);
      return between;
    };
    const std::span<const NavEdge> edges = mesh.edges_of(id);
    for (std::size_t at = 0; at < edges.size(); ++at) {
      const Vec3 corner = mesh.vertices[edges[at].vertex];
      polygon.stands.push_back(towards(corner, 0.5F));
      // A navmesh with no margin touches the walls, so a walk stops short of the outline, but for a portal.
      polygon.walks.push_back({centre, towards(corner, 0.8F)});
      if (edges[at].neighbour == kNoPolygon) continue;
      const Vec3 portal = lerp(corner, mesh.vertices[edges[(at + 1) % edges.size()].vertex], 0.5F);
      polygon.walks.push_back({centre, lerp(portal, centre_of(mesh, edges[at].neighbour), 0.05F)});
    }
  }
}

NavMeshFaults NavMeshProbes::faults_on(const World& world, Vec3 stretch) const {
  const Level& level = world.level();
  const std::vector<std::uint8_t> open_doors(level.doors.size(), 1);
  const auto placed = [&](Vec3 p, float height_m) {
    return Vec3{p.x * stretch.x, p.y * stretch.y + height_m, p.z * stretch.z};
  };
  const auto is_off_floors = [&](Vec3 feet) {
    return !world.walker_rays().blocked({placed(feet, 1), placed(feet, -1)});
  };
  // A wall stops both the waist and the head, unlike a step, a low prop or a lintel.
  const auto meets_wall = [&](const Segment& walk) {
    const auto stops_at = [&](float height_m) {
      const std::optional<RayHit> hit =
          world.walker_rays().first_hit({placed(walk.from, height_m), placed(walk.to, height_m)}, open_doors);
      return hit && Facet(level, level.triangles[hit->triangle]).is_wall();
    };
    return stops_at(0.9F) && stops_at(1.5F);
  };

  NavMeshFaults faults;
  double sampled_m2 = 0;
  for (const Polygon& polygon : polygons_) sampled_m2 += polygon.area_m2;
  for (const Polygon& polygon : polygons_) {
    const double share = polygon.area_m2 / sampled_m2;
    faults.off_floors += share * static_cast<double>(std::ranges::count_if(polygon.stands, is_off_floors)) /
                         static_cast<double>(polygon.stands.size());
    if (std::ranges::none_of(polygon.walks, meets_wall)) continue;
    faults.through_walls += 1 / static_cast<double>(polygons_.size());
    faults.area_through_walls += share;
  }
  return faults;
}

}  // namespace sensebench
