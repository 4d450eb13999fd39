#include "tests/support/faults.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/navmesh/anchors.hpp"

namespace sensebench::test {
namespace {

void misread_zone(Zone& zone, Fault fault) {
  switch (fault) {
    case Fault::kHalfAngle: zone.angle_deg /= 2; break;
    case Fault::kDoubleAngle: zone.angle_deg = std::min(2 * zone.angle_deg, 360.0F); break;
    case Fault::kEndlessWedge: zone.height_m = 1000; break;
    case Fault::kNoVerticalAngle: zone.vertical_deg.reset(); break;
    case Fault::kNoKeepRange: zone.keep_range_m = 0; break;
    case Fault::kNoKeepAngle: zone.keep_angle_deg = 0; break;
    case Fault::kGainsWhereItKeeps: zone = zone.kept(); break;
    case Fault::kNearSenseNeedsALine: zone.through_walls = false; break;
    default: break;
  }
}

void misread_walls(Walls& walls, Fault fault) {
  const auto is_partial = [](float share) { return share > 0 && share < 1; };
  switch (fault) {
    case Fault::kOnePool: std::ranges::fill(walls.pools, 0U); break;
    case Fault::kCountsGroups: walls.counts_groups = true; break;
    case Fault::kNeverCountsGroups: walls.counts_groups = false; break;
    case Fault::kOneWallAtMost: walls.most = 1; break;
    case Fault::kCountsEveryWall: walls.most = Walls::kAll; break;
    case Fault::kPartialWallsStopAll: std::ranges::replace_if(walls.shares, is_partial, 0.0F); break;
    case Fault::kPartialWallsAreClear: std::ranges::replace_if(walls.shares, is_partial, 1.0F); break;
    case Fault::kIgnoresMaterials: std::ranges::fill(walls.shares, walls.ordinary_share); break;
    default: break;
  }
}

void misread_kind(Kind& kind, Fault fault) {
  SightRule& sight = kind.sight;
  HearingRule& hearing = kind.hearing;
  for (Zone& zone : sight.zones) misread_zone(zone, fault);
  misread_walls(sight.walls, fault);
  misread_walls(hearing.walls, fault);
  switch (fault) {
    case Fault::kIgnoresLayers: sight.senses = hearing.senses = kAllLayers; break;
    case Fault::kIgnoresLight: sight.dark_factor = 1; break;
    case Fault::kHighestZoneWins: std::ranges::sort(sight.zones, std::ranges::greater(), &Zone::grade); break;
    case Fault::kAnyPointWillDo: sight.min_points = 1; break;
    case Fault::kAimsAtAStandingEye:
      std::ranges::replace_if(sight.aim_points, &AimPoint::at_eye, AimPoint{.offset = {0, 1.6F, 0}});
      break;
    case Fault::kSeesThroughBodies: sight.bodies = 0; break;
    case Fault::kEveryBodyBlocks: sight.bodies = kAllLayers; break;
    case Fault::kNeverDirect: hearing.direct = false; break;
    case Fault::kNeverRoundACorner: hearing.round_corners = false; break;
    case Fault::kAlwaysRoundCorners: hearing.round_corners = true; break;
    case Fault::kIgnoresAcuity: hearing.acuity = 1; break;
    case Fault::kIgnoresMaxRange: hearing.max_range_m = std::numeric_limits<float>::infinity(); break;
    case Fault::kCapsBeforeAcuity: hearing.max_range_m *= hearing.acuity; break;
    default: break;
  }
}

void misread_blocker(Blocker& blocker, Fault fault) {
  switch (fault) {
    case Fault::kBlockersAreBoxes: blocker.shape = Blocker::Shape::kBox; break;
    case Fault::kBlockersNeverTurn: blocker.rotation = {}; break;
    case Fault::kBlockersTurnBackward: blocker.rotation = blocker.rotation.inverse(); break;
    case Fault::kSmokeIsSolid: blocker.see_through_m = 0; break;
    default: break;
  }
}

void misread_emitter(Agent& emitter, Fault fault) {
  if (fault == Fault::kEmittersAtEyeHeight) emitter.eye = emitter.feet + Vec3{0, 1.6F, 0};
  if (fault == Fault::kEmittersMustStand && distance(emitter.feet, emitter.anchor.point) > AnchorFinder::kReachM)
    emitter.anchor = {};
}

}  // namespace

Rule misread(Rule rule, Fault fault) {
  for (Kind& kind : rule.kinds) {
    misread_kind(kind, fault);
    if (fault != Fault::kOneRuleForWalls) continue;
    kind.sight.walls = rule.kinds.front().sight.walls;
    kind.hearing.walls = rule.kinds.front().hearing.walls;
  }
  return rule;
}

Frame misread(Frame frame, const Frame& first, Fault fault) {
  for (Blocker& blocker : frame.blockers) misread_blocker(blocker, fault);
  for (Agent& emitter : frame.emitters) misread_emitter(emitter, fault);
  for (std::vector<Agent>* agents : {&frame.observers, &frame.targets}) {
    for (Agent& agent : *agents) {
      if (fault == Fault::kKeepsAcrossReusedIds) agent.generation = 0;
    }
  }
  switch (fault) {
    case Fault::kDoorsStayOpen: std::ranges::fill(frame.open_doors, 1); break;
    case Fault::kSilentOverflow: frame.targets.resize(std::min<std::size_t>(frame.targets.size(), 64)); break;
    case Fault::kKeepsRemovedTargets: frame.targets = first.targets; break;
    case Fault::kSeesThroughBlockers: frame.blockers.clear(); break;
    case Fault::kBlockersStandStill: frame.blockers = first.blockers; break;
    case Fault::kSoundsLinger:
      if (!frame.sounds.empty()) break;
      frame.sounds = first.sounds;
      frame.emitters = first.emitters;
      break;
    case Fault::kHearsOnlyTargets:
      std::erase_if(frame.sounds, [](const Sound& sound) { return sound.source >= Sound::kEmitterBit; });
      break;
    default: break;
  }
  return frame;
}

}  // namespace sensebench::test
