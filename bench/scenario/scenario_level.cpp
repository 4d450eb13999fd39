#include <algorithm>

#include <fmt/format.h>

#include "bench/scenario/scenario_parts.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"

namespace sensebench {
namespace {

/// Two opposite corners, or their six numbers in a row.
Box3 read_box(const Field& field) {
  const std::vector<Field> parts = field.list();
  Box3 box;
  if (parts.size() == 2) {
    box.add(parts[0].vec3());
    box.add(parts[1].vec3());
  } else if (parts.size() == 6) {
    for (const std::size_t at : {0U, 3U}) {
      box.add(narrow(
          Vec3d{parts[at].number(kCoordinate), parts[at + 1].number(kCoordinate), parts[at + 2].number(kCoordinate)}));
    }
  } else {
    field.reject("it must be two opposite corners, like [[0, 0, 0], [4, 3, 1]]");
  }
  return box;
}

std::vector<Vec3> read_polygon(const Field& field) {
  std::vector<Vec3> corners;
  for (const Field& corner : field.list()) corners.push_back(corner.vec3());
  if (corners.size() < 3) field.reject("it must have at least three corners");
  return corners;
}

/// Each item is one polygon, or a table for a row of copies.
std::vector<std::vector<Vec3>> read_navmesh_polygons(const Field& field) {
  std::vector<std::vector<Vec3>> polygons;
  std::size_t triangles = 0;
  for (const Field& item : field.list()) {
    std::vector<Vec3> corners;
    std::uint32_t count = 1;
    Vec3 step;
    if (item.is(Setting::Type::kTable)) {
      Fields table(item);
      corners = read_polygon(table.require("polygon"));
      table.read("count", count, Range::from(1, 1e4));
      table.read("step", step);
      table.finish();
    } else {
      corners = read_polygon(item);
    }
    triangles += count * (corners.size() - 2);
    if (triangles > kMaxNavMeshPolygons)
      item.reject(fmt::format("a navmesh may come to {} triangles at most; lower count", kMaxNavMeshPolygons));
    polygons.push_back(corners);
    for (std::uint32_t i = 1; i < count; ++i) {
      for (Vec3& corner : polygons.emplace_back(corners)) corner = narrow(widen(corner) + widen(step) * i);
    }
  }
  return polygons;
}

Solid read_solid(const Field& field) {
  Fields table(field);
  Solid solid;
  table.read("group", solid.group);
  if (const auto box = table["box"]) solid.box = read_box(*box);
  if (const auto polygon = table["polygon"]) solid.polygon = read_polygon(*polygon);
  table.finish();
  if (solid.box.has_value() != solid.polygon.empty()) field.reject("give it either a box or a polygon");
  return solid;
}

DoorSpec read_door(const Field& field) {
  Fields table(field);
  DoorSpec door{.groups = table.require("groups").texts()};
  if (door.groups.empty()) table.require("groups").reject_as_unused("name the mesh groups that are doors");
  table.read("open", door.open);
  for (const Field& time : table.list("toggle")) door.toggles_s.push_back(time.number(kSeconds));
  std::ranges::sort(door.toggles_s);
  table.read("period", door.period_s, kSeconds);
  table.finish();
  if (door.period_s > 0 && !door.toggles_s.empty()) field.reject("give it either toggle or period");
  return door;
}

Material read_material(const Field& field) {
  Fields table(field);
  Material material{.groups = table.require("groups").texts()};
  if (material.groups.empty()) table.require("groups").reject("name the mesh groups that are made of it");
  table.read("sight", material.sight, kShare);
  table.read("sound", material.sound, kShare);
  table.read("walk", material.walk);
  table.finish();
  return material;
}

BakeSettings read_bake(const Field& field) {
  Fields table(field);
  BakeSettings bake;
  table.read("cell", bake.cell_m, Range::from(0.02, 2));
  table.read("cell_height", bake.cell_height_m, Range::from(0.02, 2));
  table.read("agent_radius", bake.agent_radius_m, Range::from(0, 5));
  table.read("agent_height", bake.agent_height_m, Range::from(0.1, 20));
  table.read("max_climb", bake.max_climb_m, Range::from(0, 5));
  table.read("max_slope", bake.max_slope_deg, Range::above(0, 89));
  table.finish();
  return bake;
}

/// Generated lamps and warnings use `agent_height`, whoever made the navmesh.
void refuse_unused_bake(const Field& bake, const Field& navmesh) {
  for (const Field& key : Fields(bake).all()) {
    if (lower_case(key.setting().key) != "agent_height" && key.is_tied_to(navmesh))
      key.reject_as_unused("the navmesh is given, and none is baked, so remove one of the two keys");
  }
}

/// A scenario or a result folder may come from anyone, so only the command line can open other folders to a level.
bool read_outside_buffers(const Field& field) {
  if (field.flag() && !field.is_from_flag())
    field.reject_as_unused("a file cannot allow that, so remove the key, and add --outside-buffers");
  return field.flag() && field.is_from_flag();
}

/// The setting itself, once it is known to be text, for later messages to name its place.
Setting checked_name(const Field& field) {
  if (field.text().empty()) field.reject("name a file");
  return field.setting();
}

/// The keys scale, up and flip after `prefix`, laid over `transform`.
Transform read_transform(Fields& table, const std::string& prefix = {}, Transform transform = {}) {
  table.read(prefix + "scale", transform.scale, Range::above(0, 1e6));
  if (const auto up = table[prefix + "up"]) {
    const bool z_up = up->choice({"y", "z"}) == 1;
    // An inherited flip goes on mirroring the same direction of the world.
    if (z_up != transform.z_up && transform.flip_axis > 0) transform.flip_axis = transform.flip_axis == 1 ? 2 : 1;
    transform.z_up = z_up;
  }
  if (const auto flip = table[prefix + "flip"]) {
    const std::size_t axis = flip->choice({"x", "y", "z", "none"});
    transform.flip_axis = axis < 3 ? std::optional(static_cast<int>(axis)) : std::nullopt;
  }
  return transform;
}

void read_navmesh_transform(Fields& top, LevelSpec& level) {
  level.navmesh_transform = read_transform(top, "navmesh_", level.options.transform);
  const auto is_given = [&](const char* name) {
    const std::optional<Field> key = top[name];
    if (key && !level.navmesh && key->is_from_flag())
      key->reject_as_unused("it is for a navmesh's file, so add --navmesh FILE, or leave this out");
    return key && level.navmesh;
  };
  level.navmesh_scale_given = is_given("navmesh_scale");
  level.navmesh_up_given = is_given("navmesh_up");
  level.navmesh_flip_given = is_given("navmesh_flip");
}

}  // namespace

std::string read_encoding(const Setting* key) {
  if (key == nullptr) return {};
  const Field field(*key, "encoding");
  if (!is_known_encoding(field.text()))
    field.reject(
        "no encoding has that name; give one such as utf-8, windows-1252, windows-1251, shift_jis or utf-16le");
  return field.text();
}

LevelSpec read_level_keys(Fields& top) {
  LevelSpec level{.source = Setting::of_text("town", "the default")};
  if (const auto source = top["level"]) level.source = checked_name(*source);
  if (const auto navmesh = top["navmesh"]) {
    if (navmesh->is(Setting::Type::kList)) {
      level.navmesh_polygons = read_navmesh_polygons(*navmesh);
      if (!level.navmesh_given())
        navmesh->reject_as_unused("give at least one polygon, or remove the key to have one baked");
    } else {
      level.navmesh = checked_name(*navmesh);
    }
  }

  level.options.transform = read_transform(top);
  level.scale_given = top["scale"].has_value();
  level.up_given = top["up"].has_value();
  read_navmesh_transform(top, level);
  if (const auto clip = top["clip"]) level.options.clip = read_box(*clip);
  top.read("exclude", level.options.exclude);
  top.read("include", level.options.include);
  if (const auto encoding = top["encoding"]) level.options.encoding = read_encoding(&encoding->setting());
  if (const auto outside = top["outside_buffers"]) level.options.outside_buffers = read_outside_buffers(*outside);

  if (const auto bake = top["bake"]) {
    level.bake = read_bake(*bake);
    if (level.navmesh_given()) refuse_unused_bake(*bake, top.require("navmesh"));
  }
  for (const Field& solid : top.list("solids")) level.solids.push_back(read_solid(solid));
  for (const Field& material : top.list("materials")) level.materials.push_back(read_material(material));
  top.read("glass", level.glass);
  top.read("curtains", level.curtains);
  for (const Field& door : top.list("doors")) level.doors.push_back(read_door(door));
  return level;
}

std::optional<TraceSpec> read_trace_table(const Field& field) {
  if (field.is(Setting::Type::kText)) field.reject("it is a table, so write trace.file in its place");
  Fields table(field);
  TraceSpec trace{.transform = read_transform(table)};
  if (const auto origin = table["origin"]) trace.centred = origin->choice({"feet", "centre", "center"}) > 0;
  table.read("lag", trace.lag_s, Range::from(0, 60));
  table.read("position_age", trace.position_age_s, Range::from(0, 60));
  table.read("ticks", trace.ticks, Range::from(1, kMaxTicks));
  table.read("on_floor", trace.on_floor);
  const auto file = table["file"];
  table.finish();
  if (!file) {
    // In a scenario, these keys wait for a --trace.
    for (const Field& key : table.all()) {
      if (key.is_from_flag()) key.reject_as_unused("there is no trace, so add --trace FILE, or leave this out");
    }
    return std::nullopt;
  }
  trace.file = checked_name(*file);
  return trace;
}

}  // namespace sensebench
