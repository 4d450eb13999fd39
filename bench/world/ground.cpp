#include "bench/world/ground.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/space/box_tree.hpp"
#include "core/space/navmesh_query.hpp"

namespace sensebench {
namespace {

constexpr float kSkyHeightM = 1000.0F;
constexpr float kProbeLiftM = 0.5F;  // Above the steps that a surface smooths over.
constexpr float kSkinM = 0.03F;      // A ceiling this close under a floor is that floor's own back.
constexpr double kSolidWeight = 0.1;

/// Areas of one island, in square metres.
struct IslandCover {
  double under_sky = 0;
  double over_others = 0;
  double under_skin = 0;
};

std::vector<IslandCover> survey_islands(const NavMesh& mesh, const RayScene& walls, const Islands& islands) {
  const BoxTree tree(polygon_bounds(mesh));
  std::vector<IslandCover> covers(islands.area_m2.size());
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::uint32_t island = islands.of_polygon[polygon];
    for (const auto& [a, b, c] : mesh.surface_of(polygon)) {
      const Vec3 point = narrow((widen(a) + widen(b) + widen(c)) / 3.0);
      const Segment upward{point + Vec3{0, kProbeLiftM, 0}, point + Vec3{0, kSkyHeightM, 0}};
      const std::optional<RayHit> hit = walls.first_hit(upward);
      const float ceiling = lerp(upward.from, upward.to, hit ? hit->fraction : 1.0F).y;
      bool over_others = false;
      bool under_skin = false;
      tree.for_each(grown({point, point}, 0, kSkyHeightM), [&](PolygonId other) {
        if (islands.of_polygon[other] == island || !covers_in_plan(mesh, other, point)) return;
        const float height = height_at(mesh, other, point);
        over_others = over_others || height < point.y;
        under_skin = under_skin || std::abs(height - ceiling) <= kSkinM;
      });
      const double area = plan_side(widen(a), widen(b), widen(c)) / 2;
      if (!hit) covers[island].under_sky += area;
      if (over_others) covers[island].over_others += area;
      if (under_skin) covers[island].under_skin += area;
    }
  }
  return covers;
}

std::uint32_t likeliest_island(const NavMesh& mesh, const RayScene& walls, const Islands& islands) {
  if (islands.area_m2.size() == 1) return 0;
  const std::vector<IslandCover> covers = survey_islands(mesh, walls, islands);
  const auto merit = [&](std::uint32_t island) {
    const double area = islands.area_m2[island];
    const IslandCover& cover = covers[island];
    const bool is_roof = cover.under_sky > area / 2 && cover.over_others > area / 2;
    return std::pair(!is_roof, cover.under_skin > area / 2 ? area * kSolidWeight : area);
  };
  std::uint32_t best = 0;
  for (std::uint32_t island = 1; island < covers.size(); ++island) {
    if (merit(island) > merit(best)) best = island;
  }
  return best;
}

}  // namespace

std::vector<PolygonId> reachable_ground(const NavMesh& mesh, const RayScene& walls, std::optional<PolygonId> start) {
  const Islands islands = find_islands(mesh);
  const std::uint32_t island = start ? islands.of_polygon[*start] : likeliest_island(mesh, walls, islands);
  std::vector<PolygonId> ground;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    if (islands.of_polygon[polygon] == island) ground.push_back(polygon);
  }
  return ground;
}

}  // namespace sensebench
