#include "bench/sensors/plugin/c_model.hpp"

#include <algorithm>
#include <string>

namespace sensebench::plugin {
namespace {

static_assert(kNoDoor == SB_NO_INDEX && kNoPolygon == SB_NO_INDEX);
static_assert(static_cast<int>(Grade::kSuspicious) == SB_GRADE_SUSPICIOUS &&
              static_cast<int>(Grade::kAlert) == SB_GRADE_ALERT && static_cast<int>(Shape::kWedge) == SB_SHAPE_WEDGE);
static_assert(static_cast<int>(Blocker::Shape::kSphere) == SB_BLOCKER_SPHERE &&
              static_cast<int>(Blocker::Shape::kCapsule) == SB_BLOCKER_CAPSULE);

template <typename Items>
std::uint32_t c_count(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

SbVec3 c_vector(Vec3 v) { return {v.x, v.y, v.z}; }

SbAgent c_agent(const Agent& agent) {
  return {.id = agent.id,
          .generation = agent.generation,
          .kind = agent.kind,
          .feet = c_vector(agent.feet),
          .eye = c_vector(agent.eye),
          .gaze = c_vector(agent.gaze),
          .height_m = agent.height_m,
          .light = agent.light,
          .anchor = {agent.anchor.polygon, c_vector(agent.anchor.point)}};
}

SbBlocker c_blocker(const Blocker& blocker) {
  const auto& [axis, w] = blocker.rotation;
  return {blocker.id,
          static_cast<std::uint32_t>(blocker.shape),
          c_vector(blocker.centre),
          c_vector(blocker.size),
          {axis.x, axis.y, axis.z, w},
          blocker.see_through_m};
}

SbWalls c_walls(const Walls& walls, CArrays& arrays) {
  const auto same = [](auto value) { return value; };
  return {arrays.copy(walls.shares, same), arrays.copy(walls.pools, same), Walls::kThicknessM, walls.counts_groups,
          walls.most};
}

SbKind c_kind(const Kind& kind, CArrays& arrays) {
  const auto c_zone = [](const Zone& zone) {
    return SbZone{zone.range_m, zone.angle_deg, zone.height_m, static_cast<std::uint32_t>(zone.shape),
                  static_cast<std::uint32_t>(zone.grade)};
  };
  const auto c_bounds = [](const Zone& zone) {
    return SbZoneBounds{zone.vertical_deg.value_or(0), zone.kept().range_m, zone.kept().angle_deg, zone.through_walls};
  };
  const SightRule& sight = kind.sight;
  // A library that knows nothing of the eye gets a point at about its height.
  const auto c_aim = [&](const AimPoint& aim) {
    return c_vector(aim.at_eye ? Vec3{0, sight.eye_height_m, 0} : aim.offset);
  };
  return {.name = kind.name.c_str(),
          .layer = kind.layer,
          .sees_layers = sight.senses,
          .hears_layers = kind.hearing.senses,
          .zones = arrays.copy(sight.zones, c_zone),
          .aim_points = arrays.copy(sight.aim_points, c_aim),
          .blocked_by = arrays.copy(sight.walls.shares, [](float share) -> std::uint8_t { return share == 0; }),
          .zone_count = c_count(sight.zones),
          .aim_point_count = c_count(sight.aim_points),
          .min_points = sight.min_points,
          .dark_factor = sight.dark_factor,
          .eye_height_m = sight.eye_height_m,
          .direct = kind.hearing.direct,
          .alert_share = kind.hearing.alert_share,
          .zone_bounds = arrays.copy(sight.zones, c_bounds),
          .aims_at_eye = arrays.copy(sight.aim_points, [](const AimPoint& aim) -> std::uint8_t { return aim.at_eye; }),
          .body_layers = sight.bodies,
          .sight_walls = c_walls(sight.walls, arrays),
          .sound_walls = c_walls(kind.hearing.walls, arrays),
          .round_corners = kind.hearing.round_corners,
          .acuity = kind.hearing.acuity,
          .max_range_m = kind.hearing.max_range_m};
}

SbLevel c_level(const Level& level, CArrays& arrays) {
  const auto c_triangle = [](const Triangle& t) {
    return SbTriangle{{t.corners[0], t.corners[1], t.corners[2]}, t.group};
  };
  const auto c_group = [](const Group& g) {
    return SbGroup{g.name.c_str(), g.material.c_str(), g.door, g.blocks_sight, g.blocks_sound, g.blocks_walkers};
  };
  return {.vertices = arrays.copy(level.vertices, c_vector),
          .triangles = arrays.copy(level.triangles, c_triangle),
          .groups = arrays.copy(level.groups, c_group),
          .door_names = arrays.copy(level.doors, [](const std::string& name) { return name.c_str(); }),
          .vertex_count = c_count(level.vertices),
          .triangle_count = c_count(level.triangles),
          .group_count = c_count(level.groups),
          .door_count = c_count(level.doors)};
}

SbNavMesh c_navmesh(const NavMesh& mesh, CArrays& arrays) {
  const auto c_edge = [](const NavEdge& edge) { return SbNavEdge{edge.vertex, edge.neighbour, edge.door}; };
  const auto c_polygon = [](const NavPolygon& polygon) { return SbNavPolygon{polygon.first_edge, polygon.edge_count}; };
  return {.vertices = arrays.copy(mesh.vertices, c_vector),
          .edges = arrays.copy(mesh.edges, c_edge),
          .polygons = arrays.copy(mesh.polygons, c_polygon),
          .vertex_count = c_count(mesh.vertices),
          .edge_count = c_count(mesh.edges),
          .polygon_count = c_count(mesh.polygons)};
}

}  // namespace

CWorld::CWorld(const World& world)
    : level_(c_level(world.level(), arrays_)),
      navmesh_(c_navmesh(world.navmesh(), arrays_)),
      world_{.level = &level_,
             .navmesh = &navmesh_,
             .kinds = arrays_.copy(world.rule().kinds,
                                   [&](const Kind& kind) { return &kinds_.emplace_back(c_kind(kind, arrays_)); }),
             .kind_count = c_count(world.rule().kinds),
             .body_height_m = kBodyHeight,
             .body_radius_m = kBodyRadius} {}

void CFrame::update(const Frame& frame, std::size_t door_count) {
  observers_.resize(frame.observers.size());
  targets_.resize(frame.targets.size());
  blockers_.resize(frame.blockers.size());
  std::ranges::transform(frame.observers, observers_.begin(), c_agent);
  std::ranges::transform(frame.targets, targets_.begin(), c_agent);
  std::ranges::transform(frame.blockers, blockers_.begin(), c_blocker);
  sounds_.clear();
  emitters_.clear();
  emitter_ranges_m_.clear();
  for (const Sound& sound : frame.sounds) {
    if (sound.source < Sound::kEmitterBit) {
      sounds_.push_back({sound.source, sound.range_m});
    } else {
      emitters_.push_back(c_agent(frame.source_of(sound)));
      emitter_ranges_m_.push_back(sound.range_m);
    }
  }
  open_doors_ = frame.open_doors;
  open_doors_.resize(door_count);
  frame_ = {.time_s = frame.time_s,
            .observers = observers_.data(),
            .targets = targets_.data(),
            .sounds = sounds_.data(),
            .open_doors = open_doors_.data(),
            .observer_count = c_count(observers_),
            .target_count = c_count(targets_),
            .sound_count = c_count(sounds_),
            .tick = frame.tick,
            .id_limit = frame.id_limit,
            .blockers = blockers_.data(),
            .emitters = emitters_.data(),
            .emitter_ranges_m = emitter_ranges_m_.data(),
            .blocker_count = c_count(blockers_),
            .emitter_count = c_count(emitters_)};
}

}  // namespace sensebench::plugin
