#include "bench/games/lamps.hpp"

#include "bench/frames/crowd_makeup.hpp"
#include "bench/level/ground.hpp"
#include "bench/scenario/play_spec.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench::play {

std::vector<PointLight> scattered_lamps(const World& world, const Scenario& scenario) {
  if (!scenario.play || !scenario.play->stealth.lamp_area_m2) return {};
  const NavMesh& mesh = world.navmesh();
  const std::vector<PolygonId> ground = crowd_ground(world, scenario.crowd);
  double area_m2 = 0;
  for (const PolygonId polygon : ground) area_m2 += plan_area(mesh, polygon);
  const GroundSampler sampler(mesh, ground);
  Random random(scenario.seed, ~std::uint64_t{0});
  // Low enough for any ceiling that an agent fits under.
  const Vec3 post{0, 0.9F * scenario.level.bake.agent_height_m, 0};
  std::vector<PointLight> lamps(static_cast<std::size_t>(area_m2 / widen(*scenario.play->stealth.lamp_area_m2)));
  for (PointLight& lamp : lamps) lamp.at = sampler.draw(random).point + post;
  return lamps;
}

}  // namespace sensebench::play
