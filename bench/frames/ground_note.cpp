#include "bench/frames/ground_note.hpp"

#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/frames/crowd_makeup.hpp"
#include "bench/level/backdrops.hpp"
#include "bench/level/level_loader.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

/// A point on the largest island that is neither `used` nor a backdrop.
std::optional<Vec3> spot_on_other_ground(const NavMesh& mesh, const Islands& islands, std::uint32_t used,
                                         const std::vector<bool>& backdrops) {
  std::optional<Vec3> spot;
  std::pair largest(0.0, 0.0);
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    const std::uint32_t island = islands.of_polygon[polygon];
    const std::pair size(islands.area_m2[island], plan_area(mesh, polygon));
    if (island == used || backdrops[island] || size <= largest) continue;
    largest = size;
    spot = centre_of(mesh, polygon);
  }
  return spot;
}

}  // namespace

std::string crowd_ground_note(const World& world, const Scenario& scenario) {
  const NavMesh& mesh = world.navmesh();
  const std::vector<PolygonId> ground = crowd_ground(world, scenario.crowd);
  const Islands islands = find_islands(mesh);
  const std::uint32_t used = islands.of_polygon[ground.front()];
  const std::vector<bool> backdrops = find_backdrops(world.level(), mesh, world.walker_rays(), islands);

  double used_m2 = 0;
  for (const PolygonId polygon : ground) used_m2 += plan_area(mesh, polygon);
  const double all_m2 = std::accumulate(islands.area_m2.begin(), islands.area_m2.end(), 0.0);
  double backdrop_m2 = 0;
  for (std::uint32_t island = 0; island < backdrops.size(); ++island) {
    if (backdrops[island] && island != used) backdrop_m2 += islands.area_m2[island];
  }

  const double percent = 100 * used_m2 / all_m2;
  std::string note = fmt::format("The crowd uses {:.0f} of the {:.0f} m² of walkable ground in {} ({:.{}f}%)", used_m2,
                                 all_m2, level_name(scenario.level), percent, percent < 1 ? 2 : 0);
  if (scenario.crowd.radius_m) note += fmt::format(", and starts within a radius of {:g} m", *scenario.crowd.radius_m);
  if (backdrop_m2 > 0) note += fmt::format("; {:.0f} m² look like water, a sky box or a kill plane", backdrop_m2);
  const std::optional<Vec3> spot = spot_on_other_ground(mesh, islands, used, backdrops);
  return note + fmt::format(". For another part: --set 'crowd.near=[{}]'.",
                            spot ? fmt::format("{:.1f},{:.1f},{:.1f}", spot->x, spot->y, spot->z) : "X,Y,Z");
}

}  // namespace sensebench
