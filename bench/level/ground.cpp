#include "bench/level/ground.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "bench/level/backdrops.hpp"
#include "core/geometry/box_tree.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

constexpr float kSkyHeightM = 1000.0F;
constexpr float kProbeLiftM = 0.5F;  // Above the steps that a surface smooths over.
constexpr float kSkinM = 0.03F;      // A ceiling this close under a floor is that floor's own back face.
constexpr float kOverlookM = 2.5F;
constexpr float kSkyBoxHeightM = 10.0F;
constexpr double kSolidWeight = 0.1;

/// Areas of one island, in square metres.
struct IslandCover {
  double area = 0;
  double under_sky = 0;
  double over_others = 0;
  double under_skin = 0;
  Box3 box;

  bool mostly(double part) const { return part > area / 2; }
};

/// Levels carved out of a block have a top with no floor beneath it, which looks down on the rooms that it surrounds.
bool overlooks_rooms(const IslandCover& top, const IslandCover& rooms) {
  const Vec3 middle = lerp(rooms.box.min, rooms.box.max, 0.5F);
  return rooms.area >= top.area / 4 && !rooms.mostly(rooms.under_sky) && !rooms.mostly(rooms.under_skin) &&
         rooms.box.max.y + kOverlookM <= top.box.min.y && top.box.overlaps(grown({middle, middle}, 0, kSkyHeightM));
}

/// Backdrops get no area, and do not count as a floor under another island.
std::vector<IslandCover> measure_island_cover(const NavMesh& mesh, const RayScene& walls, const Islands& islands,
                                              const std::vector<bool>& backdrops) {
  // A level that has a backdrop may well have a sky box, which is no ceiling.
  const float sky_m = std::ranges::count(backdrops, true) > 0 ? kSkyBoxHeightM : kSkyHeightM;
  const BoxTree tree(polygon_bounds(mesh));
  std::vector<IslandCover> covers(islands.area_m2.size());
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::uint32_t island = islands.of_polygon[polygon];
    if (backdrops[island]) continue;
    for (const auto& [a, b, c] : mesh.surface_of(polygon)) {
      const Vec3 point = narrow((widen(a) + widen(b) + widen(c)) / 3.0);
      const Segment upward{point + Vec3{0, kProbeLiftM, 0}, point + Vec3{0, sky_m, 0}};
      const std::optional<RayHit> hit = walls.first_hit(upward);
      const float ceiling = lerp(upward.from, upward.to, hit ? hit->fraction : 1.0F).y;
      bool over_others = false;
      bool under_skin = false;
      tree.for_each(grown({point, point}, 0, kSkyHeightM), [&](PolygonId other) {
        const std::uint32_t its_island = islands.of_polygon[other];
        if (its_island == island || backdrops[its_island] || !covers_in_plan(mesh, other, point)) return;
        const float height = height_at(mesh, other, point);
        over_others = over_others || height < point.y;
        under_skin = under_skin || std::abs(height - ceiling) <= kSkinM;
      });
      const double area = plan_side(widen(a), widen(b), widen(c)) / 2;
      covers[island].area += area;
      covers[island].box.add(point);
      if (!hit) covers[island].under_sky += area;
      if (over_others) covers[island].over_others += area;
      if (under_skin) covers[island].under_skin += area;
    }
  }
  return covers;
}

std::uint32_t likeliest_island(const Level& level, const NavMesh& mesh, const RayScene& walls, const Islands& islands) {
  if (islands.area_m2.size() == 1) return 0;
  const std::vector<bool> backdrops = find_backdrops(level, mesh, walls, islands);
  const std::vector<IslandCover> covers = measure_island_cover(mesh, walls, islands, backdrops);
  std::uint32_t best = 0;
  std::pair best_merit(false, 0.0);
  for (std::uint32_t island = 0; island < covers.size(); ++island) {
    const IslandCover& cover = covers[island];
    const double weight = cover.mostly(cover.under_skin) ? cover.area * kSolidWeight : cover.area;
    if (backdrops[island] || std::pair(true, weight) <= best_merit) continue;
    const auto is_overlooked = [&](const IslandCover& other) { return overlooks_rooms(cover, other); };
    const bool is_roof = cover.mostly(cover.under_sky) &&
                         (cover.mostly(cover.over_others) || std::ranges::any_of(covers, is_overlooked));
    if (std::pair(!is_roof, weight) <= best_merit) continue;
    best = island;
    best_merit = {!is_roof, weight};
  }
  return best;
}

}  // namespace

std::vector<PolygonId> reachable_ground(const Level& level, const NavMesh& mesh, const RayScene& walls,
                                        std::optional<PolygonId> start) {
  const Islands islands = find_islands(mesh);
  const std::uint32_t island = start ? islands.of_polygon[*start] : likeliest_island(level, mesh, walls, islands);
  std::vector<PolygonId> ground;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    if (islands.of_polygon[polygon] == island) ground.push_back(polygon);
  }
  return ground;
}

GroundSampler::GroundSampler(const NavMesh& mesh, std::span<const PolygonId> ground) : mesh_(mesh) {
  double area = 0;
  for (const PolygonId polygon : ground) {
    const std::span<const NavEdge> edges = mesh.edges_of(polygon);
    for (std::size_t i = 2; i < edges.size(); ++i) {
      const std::array corners{mesh.vertices[edges[0].vertex], mesh.vertices[edges[i - 1].vertex],
                               mesh.vertices[edges[i].vertex]};
      area += std::max(plan_side(widen(corners[0]), widen(corners[1]), widen(corners[2])), 0.0);
      pieces_.push_back({polygon, corners});
      area_so_far_.push_back(area);
    }
  }
}

Anchor GroundSampler::draw(Random& random) const {
  const auto found =
      std::upper_bound(area_so_far_.begin(), area_so_far_.end() - 1, random.unit() * area_so_far_.back());
  const auto& [polygon, corners] = pieces_[static_cast<std::size_t>(found - area_so_far_.begin())];
  const double out = std::sqrt(random.unit());
  Vec3 point = narrow(lerp(widen(corners[0]), lerp(widen(corners[1]), widen(corners[2]), random.unit()), out));
  point.y = height_at(mesh_, polygon, point);
  return {polygon, point};
}

}  // namespace sensebench
