#include "core/senses/checks.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "core/base/error.hpp"

namespace sensebench::library {
namespace {

constexpr float kLongestM = 1e5F;

/// Checks the fields of one part of a definition.
class FieldCheck {
 public:
  explicit FieldCheck(std::string part) : part_(std::move(part)) {}
  FieldCheck item(const char* list, std::size_t index) const {
    return FieldCheck(part_ + list + "[" + std::to_string(index) + "].");
  }

  void require(bool holds, const char* complaint) const {
    if (!holds) throw Error(part_ + complaint);
  }

 private:
  std::string part_;
};

void check_level_def(const Level& level) {
  const FieldCheck check("level.");
  check.require(std::ranges::all_of(level.vertices, is_in_the_world),
                "vertices has one that is not finite, or is more than 1,000 km out");
  const auto is_vertex = [&](std::uint32_t index) { return index < level.vertices.size(); };
  for (std::size_t index = 0; index < level.triangles.size(); ++index) {
    const Triangle& triangle = level.triangles[index];
    if (std::ranges::all_of(triangle.corners, is_vertex) && triangle.group < level.groups.size()) continue;
    check.item("triangles", index).require(false, "corners or .group is past the end of its list");
  }
  for (std::size_t index = 0; index < level.groups.size(); ++index) {
    const DoorId door = level.groups[index].door;
    check.item("groups", index)
        .require(door == kNoDoor || door < level.doors.size(), "door is past the end of level.doors");
  }
}

void check_walls_def(const Walls& walls, std::size_t groups, const FieldCheck& check) {
  const auto is_share = [](float share) { return is_within(share, 0, 1); };
  check.require(is_share(walls.ordinary_share) && std::ranges::all_of(walls.shares, is_share),
                "walls has a share that is not from 0 to 1");
  check.require(walls.shares.empty() || walls.shares.size() == groups,
                "walls.shares must be empty, or have one for each group");
  check.require(walls.pools.empty() || walls.pools.size() == groups,
                "walls.pools must be empty, or have one for each group");
  check.require(walls.most >= 1, "walls.most must be at least 1");
}

void check_sight_def(const SightRule& sight, const FieldCheck& check) {
  check.require(is_within(sight.eye_height_m, 0, 1000), "sight.eye_height_m must be from 0 to 1,000");
  check.require(is_within(sight.dark_factor, 0, 1), "sight.dark_factor must be from 0 to 1");
  check.require(is_within(sight.aim_points.size(), 1, 256), "sight.aim_points must have from 1 to 256 points");
  check.require(std::ranges::all_of(sight.aim_points, is_in_the_world, &AimPoint::offset),
                "sight.aim_points has one that is not finite");
  check.require(is_within<std::size_t>(sight.min_points, 1, sight.aim_points.size()),
                "sight.min_points must be from 1 to the number of aim points");
  check.require(is_within(sight.zones.size(), 1, 64),
                "sight.zones must have from 1 to 64 zones; for a blind kind, set sight.senses to 0");
  for (std::size_t index = 0; index < sight.zones.size(); ++index) {
    const Zone& zone = sight.zones[index];
    const FieldCheck own = check.item("sight.zones", index);
    own.require(zone.range_m > 0 && zone.range_m <= kLongestM && is_within(zone.keep_range_m, 0, kLongestM),
                "range_m must be above 0, and it and keep_range_m at most 100 km");
    own.require(zone.angle_deg > 0 && zone.angle_deg <= 360 && is_within(zone.keep_angle_deg, 0, 360),
                "angle_deg must be above 0, and it and keep_angle_deg at most 360");
    own.require(zone.grade == Grade::kSuspicious || zone.grade == Grade::kAlert, "grade must be suspicious or alert");
    if (zone.shape == Shape::kWedge) {
      own.require(zone.height_m > 0 && zone.height_m <= kLongestM && !zone.vertical_deg,
                  "height_m must be above 0 for a wedge, which has no vertical_deg");
    } else {
      own.require(zone.vertical_deg.value_or(1) > 0 && zone.vertical_deg.value_or(1) <= 180,
                  "vertical_deg must be above 0 and at most 180");
    }
  }
}

void check_kind_def(const Kind& kind, std::size_t groups, const FieldCheck& check) {
  check.require(std::has_single_bit(kind.layer), "layer must be one bit");
  check_sight_def(kind.sight, check);
  check_walls_def(kind.sight.walls, groups, check);
  const HearingRule& hearing = kind.hearing;
  check.require(is_within(hearing.alert_share, 0, 1), "hearing.alert_share must be from 0 to 1");
  check.require(hearing.acuity > 0 && hearing.acuity <= 1000, "hearing.acuity must be above 0 and at most 1,000");
  check.require(hearing.max_range_m > 0, "hearing.max_range_m must be above 0");
  check_walls_def(hearing.walls, groups, check);
}

void check_navmesh_def(const NavMesh& mesh) {
  const auto fits = [&](const NavPolygon& polygon) {
    return polygon.edge_count >= 3 && std::uint64_t{polygon.first_edge} + polygon.edge_count <= mesh.edges.size() &&
           std::uint64_t{polygon.first_surface} + polygon.surface_count <= mesh.surface.size();
  };
  const auto joins = [&](const NavEdge& edge) {
    return edge.vertex < mesh.vertices.size() &&
           (edge.neighbour == kNoPolygon || edge.neighbour < mesh.polygons.size());
  };
  const FieldCheck check("navmesh ");
  check.require(std::ranges::all_of(mesh.polygons, fits) && std::ranges::all_of(mesh.edges, joins),
                "has an index that is past the end of its list");
  check.require(std::ranges::all_of(mesh.vertices, is_in_the_world), "has a vertex that is not finite");
}

void check_timers_def(const SensesDef& def) {
  const FieldCheck check("");
  const AwarenessRule& timers = def.awareness;
  check.require(timers.suspicious_s >= 0 && timers.escalate_s >= 0 && timers.alert_s >= 0,
                "awareness has a time that is not 0 or more");
  check.require(is_within(timers.least_delay_s, 0, timers.most_delay_s),
                "awareness.least_delay_s must be from 0 to most_delay_s");
  if (const std::optional<MeterRule>& meter = timers.meter) {
    check.require(
        meter->near_fill_s > 0 && meter->far_fill_s > 0 && meter->drain_s > 0 && is_within(meter->suspicious_at, 0, 1),
        "awareness.meter needs times above 0, and a suspicious_at from 0 to 1");
  }
  check.require(is_within(timers.spare_s(def.latest_reaction_s), 0, 1e6),
                "latest_reaction_s must be finite, and at least awareness.most_delay_s");
  check.require(def.loudest_m >= 0, "loudest_m must be 0 or more");
  check.require(is_within(def.memory_size, 1, 65536) && def.memory_s >= 0,
                "memory_size must be from 1 to 65,536, and memory_s 0 or more");
}

}  // namespace

Status check_blocker(const Blocker& blocker) {
  if (!is_in_the_world(blocker.centre)) return bad_value("a position is not finite, or is more than 1,000 km out");
  const auto is_length = [](float metres) { return metres > 0 && metres <= kLongestM; };
  const bool needs_height = blocker.shape != Blocker::Shape::kSphere;
  if (!is_in_the_world(blocker.size) || !is_length(blocker.size.x) || (needs_height && !is_length(blocker.size.y)) ||
      (blocker.shape == Blocker::Shape::kBox && !is_length(blocker.size.z)))
    return bad_value("a blocker's size must be above 0 and at most 100 km");
  if (!is_within(length_squared(blocker.rotation.axis) + blocker.rotation.w * blocker.rotation.w, 0.99F, 1.01F))
    return bad_value("a blocker's rotation must be a quaternion of length 1");
  return is_within(blocker.see_through_m, 0, kLongestM) ? Status{} : bad_value("see_through_m must be 0 or more");
}

void check_def(const SensesDef& def) {
  check_level_def(def.level);
  const FieldCheck check("");
  check.require(is_within(def.rule.kinds.size(), 1, 1024), "rule.kinds must have from 1 to 1,024 kinds");
  for (std::size_t index = 0; index < def.rule.kinds.size(); ++index)
    check_kind_def(def.rule.kinds[index], def.level.groups.size(), check.item("rule.kinds", index));
  if (const auto* mesh = std::get_if<NavMesh>(&def.navmesh)) check_navmesh_def(*mesh);
  check_timers_def(def);
  check.require(is_within(def.parallel_for.threads, 1, 1024), "parallel_for.threads must be from 1 to 1,024");
  check.require(def.parallel_for.threads == 1 || def.parallel_for.run != nullptr,
                "parallel_for has threads, and no run to use them");
}

}  // namespace sensebench::library
