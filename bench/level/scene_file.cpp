#include "bench/level/scene_file.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/level/navmesh/navmesh_bytes.hpp"
#include "bench/text/limits.hpp"
#include "core/base/hash.hpp"

// The file is kSceneHeading, a checksum of the rest, and then arrays, each after its length in bytes: the vertices, the
// triangles, a GroupRecord for each group, each group's name, material, path and aliases, each door's name, and the
// packed navmesh.

namespace sensebench {
namespace {

constexpr std::string_view kSceneHeading = "sensebench scene 1\n";

struct GroupRecord {
  std::uint32_t blocks_sight;
  std::uint32_t blocks_sound;
  std::uint32_t blocks_walkers;
  DoorId door;
  std::uint32_t aliases;
};

template <typename Array>
void append_array(std::string& bytes, const Array& array) {
  const std::uint64_t size = std::span(array).size_bytes();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
  if (size > 0) bytes.append(reinterpret_cast<const char*>(array.data()), size);
}

/// False if the bytes run out.
template <typename Array>
bool take_array(std::string_view& bytes, Array& array) {
  std::uint64_t size = 0;
  if (bytes.size() < sizeof size) return false;
  std::memcpy(&size, bytes.data(), sizeof size);
  bytes.remove_prefix(sizeof size);
  if (size > bytes.size() || size % sizeof(typename Array::value_type) != 0) return false;
  array.resize(size / sizeof(typename Array::value_type));
  if (size > 0) bytes.copy(reinterpret_cast<char*>(array.data()), size);
  bytes.remove_prefix(size);
  return true;
}

std::string scene_preamble(std::string_view body) {
  return fmt::format("{}{:016x}", kSceneHeading, Hasher().add(body).value());
}

bool is_sound_level(const Level& level) {
  const auto sound_vertex = [](Vec3 vertex) { return within_coordinate_limit(widen(vertex)); };
  const auto sound_triangle = [&](const Triangle& triangle) {
    return triangle.group < level.groups.size() && std::ranges::max(triangle.corners) < level.vertices.size();
  };
  const auto sound_group = [&](const Group& group) { return group.door == kNoDoor || group.door < level.doors.size(); };
  return std::ranges::all_of(level.vertices, sound_vertex) && std::ranges::all_of(level.triangles, sound_triangle) &&
         std::ranges::all_of(level.groups, sound_group);
}

}  // namespace

std::string scene_file_name(std::uint64_t level_hash, std::uint64_t navmesh_hash) {
  return fmt::format("scene-{:016x}.bin", Hasher().add(level_hash).add(navmesh_hash).value());
}

std::string pack_scene(const Level& level, const NavMesh& navmesh) {
  std::vector<GroupRecord> records;
  for (const Group& group : level.groups)
    records.push_back({group.blocks_sight ? 1U : 0U, group.blocks_sound ? 1U : 0U, group.blocks_walkers ? 1U : 0U,
                       group.door, static_cast<std::uint32_t>(group.aliases.size())});
  std::string body;
  append_array(body, level.vertices);
  append_array(body, level.triangles);
  append_array(body, records);
  for (const Group& group : level.groups) {
    append_array(body, group.name);
    append_array(body, group.material);
    append_array(body, group.path);
    for (const std::string& alias : group.aliases) append_array(body, alias);
  }
  for (const std::string& door : level.doors) append_array(body, door);
  append_array(body, pack_navmesh(navmesh));
  return scene_preamble(body) + body;
}

std::optional<SceneGeometry> unpack_scene(std::string_view bytes) {
  std::string_view body = bytes.substr(std::min(scene_preamble("").size(), bytes.size()));
  if (!bytes.starts_with(scene_preamble(body))) return std::nullopt;

  Level level;
  std::vector<GroupRecord> records;
  if (!take_array(body, level.vertices) || !take_array(body, level.triangles) || !take_array(body, records))
    return std::nullopt;
  for (const GroupRecord& record : records) {
    Group& group = level.groups.emplace_back(Group{.blocks_sight = record.blocks_sight != 0,
                                                   .blocks_sound = record.blocks_sound != 0,
                                                   .blocks_walkers = record.blocks_walkers != 0,
                                                   .door = record.door});
    if (!take_array(body, group.name) || !take_array(body, group.material) || !take_array(body, group.path))
      return std::nullopt;
    while (group.aliases.size() < record.aliases) {
      if (!take_array(body, group.aliases.emplace_back())) return std::nullopt;
    }
  }
  std::string last;
  for (; take_array(body, last) && !body.empty(); last.clear()) level.doors.push_back(last);
  std::optional<NavMesh> navmesh = unpack_navmesh(last);
  if (!navmesh || !is_sound_level(level)) return std::nullopt;
  return SceneGeometry{std::move(level), std::move(*navmesh)};
}

}  // namespace sensebench
