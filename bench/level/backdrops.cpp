#include "bench/level/backdrops.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "core/geometry/box_tree.hpp"
#include "core/geometry/hazards.hpp"
#include "core/navmesh/plan_geometry.hpp"

namespace sensebench {
namespace {

constexpr float kWallFootingM = 0.5F;  // A wall whose foot is this near a floor's height stands on that floor.
constexpr float kLevelWithinM = 0.1F;
constexpr float kFarOverM = 10;
constexpr float kFarAsideM = 50;
constexpr float kDeepestLakeM = 1000;
constexpr double kLeastPlaceM2 = 10;        // Less is a ledge or a crate, and no place for a crowd.
constexpr double kLeastShareOfLake = 0.04;  // Less is a building on a field, and no island.
constexpr std::size_t kMostPlaces = 16;

/// A navmesh island, and how the level's walls meet it.
struct Place {
  std::uint32_t island = 0;
  double area_m2 = 0;
  Box3 box;
  bool has_walls = false;     ///< Walls stand on it, or round it.
  double inner_walls_m2 = 0;  ///< The walls that stand well within its outline.
  bool is_pierced = false;    ///< Walls pass through it from far below, as a quay does through water.

  bool is_level() const { return box.size().y < kLevelWithinM; }
  float footprint_m2() const { return box.size().x * box.size().z; }
};

void meet_walls(const Level& level, std::span<Place> places) {
  for (const Triangle& triangle : level.triangles) {
    const auto [a, b, c] = level.corners(triangle);
    const Vec3d normal = cross(widen(b) - widen(a), widen(c) - widen(a));
    if (std::abs(normal.y) > length(normal) / 2) continue;
    const Box3 wall = bounds_of(level.corners(triangle));
    const Vec3 middle = lerp(wall.min, wall.max, 0.5F);
    for (Place& place : places) {
      if (!wall.overlaps(grown(place.box, 1, kWallFootingM)) || wall.max.y < place.box.min.y + kWallFootingM) continue;
      const bool within = grown(place.box, -1, Box3::kFar / 2).overlaps({middle, middle});
      if (!within && wall.size().y > kFarOverM) continue;  // The side of a sky box.
      if (wall.min.y < place.box.min.y - kWallFootingM) {
        place.is_pierced = true;
      } else {
        place.has_walls = true;
        if (within) place.inner_walls_m2 += length(normal) / 2;
      }
    }
  }
}

/// Whether `top` is the roof or an upper floor of a building on `plane`, which runs on inside it as another place.
bool tops_building_on(const Place& plane, const Place& top, std::span<const Place> places) {
  return std::ranges::any_of(places, [&](const Place& inside) {
    const Vec3 middle = lerp(inside.box.min, inside.box.max, 0.5F);
    return inside.island != plane.island && inside.area_m2 >= top.area_m2 / 2 &&
           std::abs(middle.y - plane.box.max.y) < kWallFootingM && top.box.min.y > middle.y + kWallFootingM &&
           grown(top.box, 0, Box3::kFar / 2).overlaps({middle, middle});
  });
}

/// Whether the bare `plane` is only scenery around `other`.
bool is_backdrop_of(const Place& plane, const Place& other) {
  const bool built = other.has_walls || !other.is_level();
  const bool wider = plane.footprint_m2() > 1.5F * other.footprint_m2();
  const bool over =
      plane.box.overlaps(grown(other.box, 0, Box3::kFar / 2)) && other.box.max.y > plane.box.max.y + kLevelWithinM;
  const bool is_island = wider && over && other.area_m2 >= kLeastShareOfLake * plane.area_m2;
  // Blocks that are sunk into the ground pierce it too, but little stands on them.
  if (plane.is_pierced) return is_island && other.inner_walls_m2 >= kLeastPlaceM2;
  if (!plane.box.overlaps(grown(other.box, kFarAsideM, kFarOverM))) return built || wider;
  return built && is_island;
}

/// The group that a vertical ray of length `rise_m` hits first, from knee height over the centre of `polygon`. A
/// negative length casts down.
std::optional<std::uint32_t> group_toward(const Level& level, const NavMesh& mesh, const RayScene& walls,
                                          PolygonId polygon, float rise_m) {
  const Vec3 knee = centre_of(mesh, polygon) + Vec3{0, kWallFootingM, 0};
  const std::optional<RayHit> hit = walls.first_hit({knee, knee + Vec3{0, rise_m, 0}});
  return hit ? std::optional(level.triangles[hit->triangle].group) : std::nullopt;
}

bool lies_on_named_ground(const Level& level, const NavMesh& mesh, const RayScene& walls, const Islands& islands,
                          std::uint32_t island) {
  double named_m2 = 0;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    if (islands.of_polygon[polygon] != island) continue;
    const std::optional<std::uint32_t> floor = group_toward(level, mesh, walls, polygon, -2 * kWallFootingM);
    if (floor && is_named_ground(level.groups[*floor])) named_m2 += plan_area(mesh, polygon);
  }
  return named_m2 > islands.area_m2[island] / 2;
}

/// For each island, the area that lies on a hazard, or under a liquid.
std::vector<double> areas_at_hazards(const Level& level, const NavMesh& mesh, const RayScene& walls,
                                     const Islands& islands) {
  std::vector<double> areas_m2(islands.area_m2.size());
  std::vector<std::uint8_t> hazards(level.groups.size());
  std::ranges::transform(level.groups, hazards.begin(), is_hazard);
  if (std::ranges::count(hazards, 1) == 0) return areas_m2;
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::optional<std::uint32_t> floor = group_toward(level, mesh, walls, polygon, -2 * kWallFootingM);
    const std::optional<std::uint32_t> ceiling = group_toward(level, mesh, walls, polygon, kDeepestLakeM);
    if ((floor && hazards[*floor] != 0) || (ceiling && hazards[*ceiling] != 0 && is_liquid(level.groups[*ceiling])))
      areas_m2[islands.of_polygon[polygon]] += plan_area(mesh, polygon);
  }
  return areas_m2;
}

}  // namespace

std::vector<bool> find_backdrops(const Level& level, const NavMesh& mesh, const RayScene& walls,
                                 const Islands& islands) {
  const std::vector<double> at_hazards_m2 = areas_at_hazards(level, mesh, walls, islands);
  std::vector<bool> backdrops;
  std::vector<Place> places;
  for (std::uint32_t island = 0; island < islands.area_m2.size(); ++island) {
    backdrops.push_back(at_hazards_m2[island] > islands.area_m2[island] / 2);
    places.push_back({.island = island, .area_m2 = islands.area_m2[island]});
  }
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    for (const NavEdge& edge : mesh.edges_of(polygon))
      places[islands.of_polygon[polygon]].box.add(mesh.vertices[edge.vertex]);
  }
  std::erase_if(places, [&](const Place& place) { return backdrops[place.island] || place.area_m2 < kLeastPlaceM2; });
  if (places.empty()) return std::vector<bool>(backdrops.size());

  std::ranges::stable_sort(places, std::greater{}, &Place::area_m2);
  places.resize(std::min(places.size(), kMostPlaces));
  meet_walls(level, places);
  double largest_kept_m2 = 0;
  for (const Place& plane : places) {
    if (plane.area_m2 < largest_kept_m2 / 2) break;  // A bare platform in the level is no backdrop.
    const auto is_level_proper = [&](const Place& other) {
      return other.island != plane.island && !backdrops[other.island] && is_backdrop_of(plane, other) &&
             !tops_building_on(plane, other, places);
    };
    backdrops[plane.island] = plane.is_level() && !plane.has_walls && std::ranges::any_of(places, is_level_proper) &&
                              !lies_on_named_ground(level, mesh, walls, islands, plane.island);
    if (!backdrops[plane.island]) largest_kept_m2 = std::max(largest_kept_m2, plane.area_m2);
  }
  return backdrops;
}

}  // namespace sensebench
