// A null pointer stands for a value that Senses refuses, so that it is an error like any other.

#include <algorithm>
#include <array>
#include <exception>
#include <limits>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/error.hpp"
#include "core/include/sensebench/senses.h"
#include "core/include/sensebench/senses.hpp"

struct sbs_senses {  // NOLINT(readability-identifier-naming): C's.
  sensebench::Senses senses;
};

namespace sensebench::c_api {
namespace {

constexpr Vec3 kNoPlace{std::numeric_limits<float>::quiet_NaN(), 0, 0};

Vec3 from_c(sbs_vec3 point) { return {point.x, point.y, point.z}; }
sbs_vec3 to_c(Vec3 point) { return {point.x, point.y, point.z}; }
std::int32_t to_c(Status status) { return static_cast<std::int32_t>(status.code); }
std::int32_t to_c(bool value) { return value ? 1 : 0; }
sbs_walls to_c(const Walls& walls) {
  return {nullptr, nullptr, walls.ordinary_share, to_c(walls.counts_groups), walls.most};
}
sbs_last_seen to_c(const LastSeen& seen) { return {seen.target.bits, seen.age_s, to_c(seen.where)}; }
sbs_sighting to_c(const Sighting& seen) {
  return {seen.target.bits, to_c(seen.where), static_cast<std::int32_t>(seen.grade)};
}

sbs_event to_c(const Event& event) {
  return {static_cast<std::int32_t>(event.type),
          static_cast<std::int32_t>(event.grade),
          static_cast<std::int32_t>(event.alertness),
          to_c(event.last_known),
          event.observer.bits,
          event.target.bits,
          event.sound.bits};
}

template <typename Item, typename Copy>
std::size_t copy_to_c(std::span<const Item> items, Copy* out, std::size_t capacity) {
  const std::size_t count = out != nullptr ? std::min(items.size(), capacity) : 0;
  std::ranges::transform(items.first(count), out, [](const Item& item) { return to_c(item); });
  return count;
}

template <typename Value, typename Copy>
std::int32_t copy_to_c(const std::optional<Value>& value, Copy* out) {
  if (value && out != nullptr) *out = to_c(*value);
  return to_c(value.has_value());
}

/// Empty for a null pointer.
template <typename Item>
std::span<const Item> array_of(const Item* items, std::size_t count) {
  return items != nullptr ? std::span(items, count) : std::span<const Item>{};
}

Pose from_c(const sbs_pose* pose) {
  if (pose == nullptr) return {.feet = kNoPlace};
  return {from_c(pose->feet), from_c(pose->gaze), pose->height, pose->light,
          pose->has_eye != 0 ? std::optional(from_c(pose->eye)) : std::nullopt};
}

Blocker from_c(const sbs_blocker* blocker) {
  if (blocker == nullptr || blocker->shape < SBS_BOX || blocker->shape > SBS_CAPSULE) return {};
  return {0,
          static_cast<Blocker::Shape>(blocker->shape),
          from_c(blocker->centre),
          from_c(blocker->size),
          {{blocker->qx, blocker->qy, blocker->qz}, blocker->qw},
          blocker->see_through};
}

Walls from_c(const sbs_walls& walls, std::size_t groups) {
  const std::span shares = array_of(walls.shares, groups);
  const std::span pools = array_of(walls.pools, groups);
  return {walls.ordinary_share,
          {shares.begin(), shares.end()},
          {pools.begin(), pools.end()},
          walls.counts_groups != 0,
          walls.most};
}

Zone from_c(const sbs_zone& zone) {
  const bool is_a_grade = zone.grade == SBS_GRADE_SUSPICIOUS || zone.grade == SBS_GRADE_ALERT;
  return {zone.range,
          zone.angle,
          is_a_grade ? static_cast<Grade>(zone.grade) : Grade::kNone,
          zone.wedge_height != 0 ? Shape::kWedge : Shape::kCone,
          zone.wedge_height,
          zone.vertical_angle != 0 ? std::optional(zone.vertical_angle) : std::nullopt,
          zone.keep_range,
          zone.keep_angle,
          zone.through_walls != 0};
}

Kind from_c(const sbs_kind& given, std::size_t groups) {
  Kind kind{.layer = given.layer,
            .sight = {.eye_height_m = given.eye_height,
                      .min_points = given.min_points,
                      .dark_factor = given.dark_factor,
                      .senses = given.sees,
                      .bodies = given.bodies,
                      .walls = from_c(given.sight_walls, groups)},
            .hearing = {given.direct != 0, given.round_corners != 0, given.alert_share, given.acuity, given.max_range,
                        given.hears, from_c(given.sound_walls, groups)}};
  if (given.zones != nullptr) kind.sight.zones.clear();
  for (const sbs_zone& zone : array_of(given.zones, given.zone_count)) kind.sight.zones.push_back(from_c(zone));
  if (given.aim_points != nullptr) kind.sight.aim_points.clear();
  for (const sbs_aim_point& aim : array_of(given.aim_points, given.aim_point_count))
    kind.sight.aim_points.push_back({from_c(aim.offset), aim.at_eye != 0});
  return kind;
}

Level level_from_c(const sbs_def& def) {
  if (def.triangle_count > 0 && def.corners == nullptr) throw Error("there are triangles, and corners is NULL");
  Level level;
  for (const sbs_vec3 vertex : array_of(def.vertices, def.vertex_count)) level.vertices.push_back(from_c(vertex));
  for (std::size_t index = 0; index < def.triangle_count; ++index) {
    const std::uint32_t* corners = def.corners + 3 * index;
    level.triangles.push_back(
        {{corners[0], corners[1], corners[2]}, def.triangle_groups != nullptr ? def.triangle_groups[index] : 0});
  }
  for (const sbs_group& given : array_of(def.groups, def.group_count)) {
    Group& group = level.groups.emplace_back(Group{.blocks_sight = given.blocks_sight != 0,
                                                   .blocks_sound = given.blocks_sound != 0,
                                                   .blocks_walkers = given.blocks_walkers != 0});
    if (given.door == nullptr) continue;
    group.door = static_cast<DoorId>(std::ranges::find(level.doors, given.door) - level.doors.begin());
    if (group.door == level.doors.size()) level.doors.emplace_back(given.door);
  }
  return level;
}

SensesDef from_c(const sbs_def& given) {
  SensesDef def{
      .level = level_from_c(given),
      .navmesh = BakeSettings{given.cell, given.cell_height, given.agent_radius, given.agent_height, given.max_climb,
                              given.max_slope},
      .awareness = {given.suspicious_s, given.escalate_s, given.alert_s, given.least_delay_s, given.most_delay_s},
      .latest_reaction_s = given.latest_reaction_s,
      .loudest_m = given.loudest,
      .memory_size = given.memory_size,
      .memory_s = given.memory_s,
      .parallel_for = {given.threads, given.parallel_for, given.parallel_for_user}};
  if (given.kinds != nullptr) def.rule.kinds.clear();
  for (const sbs_kind& kind : array_of(given.kinds, given.kind_count))
    def.rule.kinds.push_back(from_c(kind, std::max<std::size_t>(def.level.groups.size(), 1)));
  if (given.detour_navmesh != nullptr) def.navmesh = static_cast<const dtNavMesh*>(given.detour_navmesh);
  if (given.has_meter != 0)
    def.awareness.meter = {given.near_fill_s, given.far_fill_s, given.drain_s, given.suspicious_at};
  return def;
}

void write_error(std::string_view reason, char* error, std::size_t size) {
  if (error != nullptr && size > 0) error[reason.copy(error, size - 1)] = '\0';
}

template <typename Call>
std::int32_t status_of(sbs_senses* holder, const Call& call) {
  return holder != nullptr ? to_c(call(holder->senses)) : SBS_BAD_VALUE;
}

template <typename Call>
sbs_handle handle_from(sbs_senses* holder, const Call& call) {
  return holder != nullptr ? call(holder->senses).bits : 0;
}

}  // namespace
}  // namespace sensebench::c_api

using namespace sensebench;
using namespace sensebench::c_api;

extern "C" {

sbs_def sbs_default_def() {
  const BakeSettings bake;
  const AwarenessRule timers;
  const MeterRule meter;
  const SensesDef def{.rule = {.kinds = {}}};
  return {.cell = bake.cell_m,
          .cell_height = bake.cell_height_m,
          .agent_radius = bake.agent_radius_m,
          .agent_height = bake.agent_height_m,
          .max_climb = bake.max_climb_m,
          .max_slope = bake.max_slope_deg,
          .suspicious_s = timers.suspicious_s,
          .escalate_s = timers.escalate_s,
          .alert_s = timers.alert_s,
          .least_delay_s = timers.least_delay_s,
          .most_delay_s = timers.most_delay_s,
          .latest_reaction_s = def.latest_reaction_s,
          .near_fill_s = meter.near_fill_s,
          .far_fill_s = meter.far_fill_s,
          .drain_s = meter.drain_s,
          .suspicious_at = meter.suspicious_at,
          .loudest = def.loudest_m,
          .memory_s = def.memory_s,
          .memory_size = static_cast<std::uint32_t>(def.memory_size),
          .threads = 1};
}

sbs_kind sbs_default_kind() {
  const Kind kind{.sight = {.aim_points = {}, .zones = {}}};
  const SightRule& sight = kind.sight;
  const HearingRule& hearing = kind.hearing;
  return {.layer = kind.layer,
          .sees = sight.senses,
          .bodies = sight.bodies,
          .hears = hearing.senses,
          .min_points = sight.min_points,
          .eye_height = sight.eye_height_m,
          .dark_factor = sight.dark_factor,
          .direct = to_c(hearing.direct),
          .round_corners = to_c(hearing.round_corners),
          .alert_share = hearing.alert_share,
          .acuity = hearing.acuity,
          .max_range = hearing.max_range_m,
          .sight_walls = to_c(sight.walls),
          .sound_walls = to_c(hearing.walls)};
}

sbs_pose sbs_default_pose() {
  const Pose pose;
  return {to_c(pose.feet), to_c(pose.gaze), pose.height_m, pose.light};
}

sbs_agent_def sbs_default_agent() {
  const AgentDef def;
  return {def.kind, to_c(def.observes), to_c(def.is_target), sbs_default_pose()};
}

sbs_blocker sbs_default_blocker() { return {.shape = SBS_BOX, .size = {1, 1, 1}, .qw = 1}; }

sbs_senses* sbs_create(const sbs_def* def, char* error, size_t error_size) try {
  if (def == nullptr) throw Error("def is NULL");
  Result<Senses> senses = Senses::create(from_c(*def));
  write_error(senses.error(), error, error_size);
  return senses ? new sbs_senses{std::move(*senses)} : nullptr;
} catch (const std::exception& failure) {
  write_error(failure.what(), error, error_size);
  return nullptr;
}

void sbs_destroy(sbs_senses* senses) { delete senses; }

sbs_handle sbs_add_agent(sbs_senses* senses, const sbs_agent_def* def) {
  const AgentDef agent =
      def == nullptr ? AgentDef{.pose = {.feet = kNoPlace}}
                     : AgentDef{def->kind, def->observes != 0, def->is_target != 0, from_c(&def->pose), def->user};
  return handle_from(senses, [&](Senses& self) { return self.add_agent(agent); });
}

int32_t sbs_remove_agent(sbs_senses* senses, sbs_handle agent) {
  return status_of(senses, [&](Senses& self) { return self.remove_agent({agent}); });
}

int32_t sbs_set_kind(sbs_senses* senses, sbs_handle agent, uint32_t kind) {
  return status_of(senses, [&](Senses& self) { return self.set_kind({agent}, kind); });
}

int32_t sbs_set_roles(sbs_senses* senses, sbs_handle agent, int32_t observes, int32_t is_target) {
  return status_of(senses, [&](Senses& self) { return self.set_roles({agent}, observes != 0, is_target != 0); });
}

int32_t sbs_set_pose(sbs_senses* senses, sbs_handle agent, const sbs_pose* pose) {
  return status_of(senses, [&](Senses& self) { return self.set_pose({agent}, from_c(pose)); });
}

sbs_handle sbs_find_door(sbs_senses* senses, const char* name) {
  return handle_from(senses, [&](Senses& self) { return self.find_door(name != nullptr ? name : ""); });
}

int32_t sbs_set_door(sbs_senses* senses, sbs_handle door, int32_t open) {
  return status_of(senses, [&](Senses& self) { return self.set_door({door}, open != 0); });
}

sbs_handle sbs_add_blocker(sbs_senses* senses, const sbs_blocker* blocker) {
  return handle_from(senses, [&](Senses& self) { return self.add_blocker(from_c(blocker)); });
}

int32_t sbs_set_blocker(sbs_senses* senses, sbs_handle handle, const sbs_blocker* blocker) {
  return status_of(senses, [&](Senses& self) { return self.set_blocker({handle}, from_c(blocker)); });
}

int32_t sbs_remove_blocker(sbs_senses* senses, sbs_handle handle) {
  return status_of(senses, [&](Senses& self) { return self.remove_blocker({handle}); });
}

sbs_handle sbs_emit_sound(sbs_senses* senses, sbs_vec3 at, float range, uint32_t kind) {
  return handle_from(senses, [&](Senses& self) { return self.emit_sound(from_c(at), range, kind); });
}

sbs_handle sbs_emit_sound_from(sbs_senses* senses, sbs_handle source, float range) {
  return handle_from(senses, [&](Senses& self) { return self.emit_sound(AgentHandle{source}, range); });
}

void sbs_look_now(sbs_senses* senses) {
  if (senses != nullptr) senses->senses.look_now();
}

int32_t sbs_update(sbs_senses* senses, double dt_s) {
  return status_of(senses, [&](Senses& self) { return self.update(dt_s); });
}

size_t sbs_event_count(const sbs_senses* senses) { return senses != nullptr ? senses->senses.events().size() : 0; }

size_t sbs_events(const sbs_senses* senses, size_t first, sbs_event* out, size_t capacity) {
  return first < sbs_event_count(senses) ? copy_to_c(senses->senses.events().subspan(first), out, capacity) : 0;
}

size_t sbs_seen_by(const sbs_senses* senses, sbs_handle observer, sbs_sighting* out, size_t capacity) {
  return senses != nullptr ? copy_to_c(senses->senses.seen_by({observer}), out, capacity) : 0;
}

size_t sbs_recall(const sbs_senses* senses, sbs_handle observer, uint64_t layers, sbs_last_seen* out, size_t capacity) {
  std::array<LastSeen, 256> seen;
  const std::size_t count = senses != nullptr ? senses->senses.recall({observer}, seen, layers) : 0;
  return copy_to_c(std::span<const LastSeen>(seen).first(count), out, capacity);
}

void* sbs_user_of(const sbs_senses* senses, sbs_handle agent) {
  return senses != nullptr ? senses->senses.user_of({agent}) : nullptr;
}

int32_t sbs_alertness(const sbs_senses* senses, sbs_handle observer) {
  return senses != nullptr ? static_cast<int32_t>(senses->senses.alertness({observer})) : SBS_PATROLLING;
}

int32_t sbs_forget(sbs_senses* senses, sbs_handle observer, sbs_handle target) {
  return status_of(senses, [&](Senses& self) { return self.forget({observer}, {target}); });
}

int32_t sbs_exists(const sbs_senses* senses, sbs_handle agent) {
  return to_c(senses != nullptr && senses->senses.exists({agent}));
}

int32_t sbs_is_on_navmesh(const sbs_senses* senses, sbs_handle agent) {
  return to_c(senses != nullptr && senses->senses.is_on_navmesh({agent}));
}

int32_t sbs_has_looked(const sbs_senses* senses, sbs_handle observer) {
  return to_c(senses != nullptr && senses->senses.has_looked({observer}));
}

int32_t sbs_last_known(const sbs_senses* senses, sbs_handle observer, sbs_vec3* out) {
  return senses != nullptr ? copy_to_c(senses->senses.last_known({observer}), out) : 0;
}

int32_t sbs_find_last_seen(const sbs_senses* senses, sbs_handle observer, sbs_handle target, sbs_last_seen* out) {
  return senses != nullptr ? copy_to_c(senses->senses.last_seen({observer}, {target}), out) : 0;
}

const char* sbs_last_error(const sbs_senses* senses) {
  return senses != nullptr ? senses->senses.last_error().message : "senses is NULL";
}

sbs_cost sbs_update_cost(const sbs_senses* senses) {
  if (senses == nullptr) return {};
  const UpdateCost cost = senses->senses.cost();
  return {cost.anchors_ms, cost.sight_ms, cost.hearing_ms, cost.minds_ms, senses->senses.memory_bytes()};
}

}  // extern "C"
