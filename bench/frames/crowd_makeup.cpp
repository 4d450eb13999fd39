#include "bench/frames/crowd_makeup.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/level/backdrops.hpp"
#include "bench/level/check/checks.hpp"
#include "bench/level/level_loader.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {

KindId kind_by_share(const std::vector<KindSpec>& kinds, bool observer, std::uint32_t number) {
  // Any run of numbers covers the span from 0 to 1 evenly.
  constexpr double kGoldenRatio = 0.6180339887498949;
  const double turns = (number + 0.5) * kGoldenRatio;
  double place = turns - std::floor(turns);
  for (KindId kind = 0; kind < kinds.size(); ++kind) {
    if (observes(kinds[kind].role) != observer) continue;
    place -= kinds[kind].share;
    if (place < 0) return kind;
  }
  return observer ? kGuardKind : kPlayerKind;
}

std::vector<PolygonId> crowd_ground(const World& world, const CrowdSpec& spec) {
  std::optional<PolygonId> start;
  if (spec.near) {
    const Anchor anchor = AnchorFinder(world.navmesh(), world.walker_rays()).find(*spec.near, {});
    if (!anchor.valid()) {
      throw Error(
          fmt::format("crowd.near is [{}, {}, {}], over 2 m from any floor; choose a point where an agent can stand",
                      spec.near->x, spec.near->y, spec.near->z));
    }
    start = anchor.polygon;
  }
  std::vector<PolygonId> ground = reachable_ground(world.level(), world.navmesh(), world.walker_rays(), start);

  // On a plane that reaches the horizon, agents that are spread evenly would never meet, and no wall would matter.
  const std::optional<Box3> built_up = spec.near ? std::nullopt : built_up_part(world.level());
  const auto outside = [&](PolygonId polygon) {
    const Vec3 middle = centre_of(world.navmesh(), polygon);
    return !built_up->overlaps({middle, middle});
  };
  if (built_up && !std::ranges::all_of(ground, outside)) std::erase_if(ground, outside);
  return ground;
}

StartingPoints::StartingPoints(const World& world, const CrowdSpec& spec) : spec_(spec) {
  std::vector<PolygonId> ground = crowd_ground(world, spec);
  if (spec.radius_m) {
    const std::vector<Box3> bounds = polygon_bounds(world.navmesh());
    Box3 all;
    for (const PolygonId polygon : ground) {
      all.add(bounds[polygon].min);
      all.add(bounds[polygon].max);
    }
    centre_ = spec.near.value_or(lerp(all.min, all.max, 0.5F));
    const Vec3 reach{*spec.radius_m, Box3::kFar / 2, *spec.radius_m};
    std::erase_if(ground,
                  [&](PolygonId polygon) { return !bounds[polygon].overlaps({centre_ - reach, centre_ + reach}); });
  }
  if (!ground.empty()) sampler_.emplace(world.navmesh(), ground);
}

Anchor StartingPoints::draw(Random& random) const {
  for (int attempt = 0; sampler_ && attempt < 100'000; ++attempt) {
    const Anchor start = sampler_->draw(random);
    if (!spec_.radius_m || plan_distance(start.point, centre_) <= *spec_.radius_m) return start;
  }
  throw Error("there is next to no ground within crowd.radius; widen it, or set crowd.near to a point on a floor");
}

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
