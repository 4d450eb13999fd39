#include <limits>

#include "bench/frames/props.hpp"
#include "bench/frames/surroundings.hpp"
#include "bench/reference/reference.hpp"
#include "bench/scan/sound.hpp"

namespace sensebench::scan {

Carry carry_sound(const Site& site, const GroundCells& ground, Vec3 at, float range_m, Monitor& monitor) {
  constexpr std::string_view kStep = "following the sound";
  monitor.progress(kStep, 0);
  const World& world = site.world;
  const HearingRule& rule = world.rule().kinds[kGuardKind].hearing;
  Carry carry{.at = at,
              .reach_m = rule.range_m(range_m),
              .alert_m = rule.range_m(range_m) * rule.alert_share,
              .travel_m = std::vector(ground.cells.size(), std::numeric_limits<float>::infinity())};

  Frame frame;
  DoorTimetable(world.level(), site.scenario).set_doors(0, frame.open_doors);
  const Agent source{.id = 1,
                     .kind = kPlayerKind,
                     .feet = at,
                     .eye = mouth_of_sound(at),
                     .anchor = AnchorFinder(world.navmesh(), world.walker_rays()).below(at, frame.open_doors)};
  std::vector<CellId> in_reach;
  std::vector<Agent> guards;
  for (CellId cell = 0; cell < ground.cells.size(); ++cell) {
    const Anchor& anchor = ground.cells[cell].anchor;
    if (distance(anchor.point, at) > carry.reach_m) continue;
    in_reach.push_back(cell);
    Agent& guard = guards.emplace_back(Agent{.kind = kGuardKind, .feet = anchor.point, .anchor = anchor});
    guard.eye = eye_of(guard, world);
  }
  std::vector<reference::Pair> pairs;
  for (const Agent& guard : guards) pairs.emplace_back(guard, source, frame);

  const Workers one_thread;
  reference::Reference truth(world, one_thread);
  const std::vector<reference::Travel> travels = truth.hearing().travels(pairs, widen(carry.reach_m));
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (truth.hearing().grade(pairs[i], travels[i].distance_m, range_m) == Grade::kNone) continue;
    carry.travel_m[in_reach[i]] = narrow(travels[i].distance_m);
    carry.heard_m2 += widen(ground.cells[in_reach[i]].area_m2);
  }
  monitor.progress(kStep, 1);
  return carry;
}

}  // namespace sensebench::scan
