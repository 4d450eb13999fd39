#include "bench/sensors/plugin/c_model.hpp"

#include <algorithm>
#include <string>

namespace sensebench::plugin {
namespace {

static_assert(kNoDoor == SB_NO_INDEX && kNoPolygon == SB_NO_INDEX);
static_assert(static_cast<int>(Grade::kSuspicious) == SB_GRADE_SUSPICIOUS &&
              static_cast<int>(Grade::kAlert) == SB_GRADE_ALERT && static_cast<int>(Shape::kWedge) == SB_SHAPE_WEDGE);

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

SbKind c_kind(const Kind& kind, CArrays& arrays) {
  const auto c_zone = [](const Zone& zone) {
    return SbZone{zone.range_m, zone.angle_deg, zone.height_m, static_cast<std::uint32_t>(zone.shape),
                  static_cast<std::uint32_t>(zone.grade)};
  };
  const SightRule& sight = kind.sight;
  return {.name = kind.name.c_str(),
          .layer = kind.layer,
          .sees_layers = sight.senses,
          .hears_layers = kind.hearing.senses,
          .zones = arrays.copy(sight.zones, c_zone),
          .aim_points = arrays.copy(sight.aim_points, c_vector),
          .blocked_by = arrays.copy(sight.blocked_by, [](bool blocks) -> std::uint8_t { return blocks; }),
          .zone_count = c_count(sight.zones),
          .aim_point_count = c_count(sight.aim_points),
          .min_points = sight.min_points,
          .dark_factor = sight.dark_factor,
          .eye_height_m = sight.eye_height_m,
          .direct = kind.hearing.direct,
          .alert_share = kind.hearing.alert_share};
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
  sounds_.resize(frame.sounds.size());
  std::ranges::transform(frame.observers, observers_.begin(), c_agent);
  std::ranges::transform(frame.targets, targets_.begin(), c_agent);
  std::ranges::transform(frame.sounds, sounds_.begin(), [](Sound s) { return SbSound{s.source, s.range_m}; });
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
            .id_limit = frame.id_limit};
}

}  // namespace sensebench::plugin
