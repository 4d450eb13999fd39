#include "bench/level/navmesh/navmesh_cache.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "bench/level/navmesh/navmesh_bytes.hpp"
#include "bench/storage/user_cache.hpp"
#include "bench/text/raw_bytes.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/hazards.hpp"

namespace sensebench {
namespace {

/// Goes up with every change to what a bake gives, so that saved navmeshes are baked again.
constexpr std::uint32_t kBakeVersion = 4;

/// A cache file is this checksum, then the packed navmesh.
std::uint64_t navmesh_checksum(std::uint64_t key, const NavMesh& mesh) {
  Hasher hasher;
  hasher.add_all(std::span(mesh.vertices)).add_all(std::span(mesh.edges));
  return hasher.add_all(std::span(mesh.polygons)).add_all(std::span(mesh.surface)).add(key).value();
}

std::uint64_t bake_key(const Level& level, const BakeSettings& settings) {
  Hasher hasher;
  hasher.add(kBakeVersion).add_all(std::span(&settings, 1));
  hasher.add_all(std::span(level.vertices)).add_all(std::span(level.triangles)).add(level.doors.size());
  for (const Group& group : level.groups) hasher.add(group.blocks_walkers).add(group.door).add(is_liquid(group));
  return hasher.value();
}

std::optional<NavMesh> navmesh_from_entry(std::string_view bytes, std::uint64_t key) {
  std::uint64_t checksum = 0;
  std::optional<NavMesh> mesh = take_raw(bytes, checksum) ? unpack_navmesh(bytes) : std::nullopt;
  if (!mesh || navmesh_checksum(key, *mesh) != checksum) return std::nullopt;
  return mesh;
}

}  // namespace

NavMesh bake_navmesh_cached(const Level& level, const BakeSettings& settings, const Workers& workers) {
  const std::uint64_t key = bake_key(level, settings);
  const std::string name = fmt::format("{:016x}.navmesh", key);
  if (std::optional<NavMesh> cached = navmesh_from_entry(read_cached(name).value_or(""), key))
    return std::move(*cached);
  NavMesh mesh = bake_navmesh(level, settings, workers);
  write_cached(name, std::string(raw_bytes(std::array{navmesh_checksum(key, mesh)})) + pack_navmesh(mesh));
  return mesh;
}

}  // namespace sensebench
