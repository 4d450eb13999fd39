#include "bench/level/scene_file.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "bench/level/navmesh/navmesh_bytes.hpp"
#include "bench/text/limits.hpp"
#include "bench/text/raw_bytes.hpp"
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
  bytes.append(raw_bytes(std::array<std::uint64_t, 1>{raw_bytes(array).size()})).append(raw_bytes(array));
}

/// False if the bytes run out.
template <typename Array>
bool take_array(std::string_view& bytes, Array& array) {
  constexpr std::size_t kEach = sizeof(typename Array::value_type);
  std::uint64_t size = 0;
  return take_raw(bytes, size) && size % kEach == 0 && take_raw(bytes, array, size / kEach);
}

std::string scene_preamble(std::string_view body) {
  return fmt::format("{}{:016x}", kSceneHeading, Hasher().add(body).value());
}

bool is_valid_level(const Level& level) {
  const auto valid_vertex = [](Vec3 vertex) { return within_coordinate_limit(widen(vertex)); };
  const auto valid_triangle = [&](const Triangle& triangle) {
    return triangle.group < level.groups.size() && std::ranges::max(triangle.corners) < level.vertices.size();
  };
  const auto valid_group = [&](const Group& group) { return group.door == kNoDoor || group.door < level.doors.size(); };
  return std::ranges::all_of(level.vertices, valid_vertex) && std::ranges::all_of(level.triangles, valid_triangle) &&
         std::ranges::all_of(level.groups, valid_group);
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
  if (!navmesh || !is_valid_level(level)) return std::nullopt;
  return SceneGeometry{std::move(level), std::move(*navmesh)};
}

}  // namespace sensebench
