#include "bench/input/navmesh_cache.hpp"

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/input/navmesh_bytes.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

/// A cache file is this, then the packed navmesh.
std::uint64_t navmesh_checksum(std::uint64_t key, const NavMesh& mesh) {
  Hasher hasher;
  hasher.add_all(std::span(mesh.vertices)).add_all(std::span(mesh.edges));
  return hasher.add_all(std::span(mesh.polygons)).add_all(std::span(mesh.surface)).add(key).value();
}

std::uint64_t bake_key(const Level& level, const BakeSettings& settings) {
  Hasher hasher;
  hasher.add(kBakeVersion).add_all(std::span(&settings, 1));
  hasher.add_all(std::span(level.vertices)).add_all(std::span(level.triangles)).add(level.doors.size());
  for (const Group& group : level.groups) hasher.add(group.blocks_walkers).add(group.door);
  return hasher.value();
}

std::optional<std::filesystem::path> navmesh_cache_folder() {
  for (const auto& [variable, below] : {std::pair("SENSEBENCH_CACHE", ""), std::pair("XDG_CACHE_HOME", "sensebench"),
                                        std::pair("HOME", ".cache/sensebench")}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below;
  }
  return std::nullopt;
}

std::optional<NavMesh> load_cached_navmesh(const std::filesystem::path& path, std::uint64_t key) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::string bytes;
  try {
    bytes = read_file(path);
  } catch (const Error&) {
    return std::nullopt;
  }
  std::uint64_t checksum = 0;
  if (bytes.size() < sizeof checksum) return std::nullopt;
  std::memcpy(&checksum, bytes.data(), sizeof checksum);
  std::optional<NavMesh> mesh = unpack_navmesh(std::string_view(bytes).substr(sizeof checksum));
  if (!mesh || navmesh_checksum(key, *mesh) != checksum) return std::nullopt;
  return mesh;
}

void save_cached_navmesh(const std::filesystem::path& path, std::uint64_t key, const NavMesh& mesh) {
  const std::uint64_t checksum = navmesh_checksum(key, mesh);
  std::string bytes = std::string(sizeof checksum, '\0') + pack_navmesh(mesh);
  std::memcpy(bytes.data(), &checksum, sizeof checksum);

  // Others see the whole file or none, as it gets its name last.
  const std::filesystem::path draft = fmt::format("{}.{:08x}", path.string(), std::random_device()());
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  try {
    write_file(draft, bytes);
    std::filesystem::rename(draft, path);
  } catch (const std::runtime_error&) {
    std::filesystem::remove(draft, ignored);
  }
}

}  // namespace

NavMesh bake_navmesh_cached(const Level& level, const BakeSettings& settings, const Workers& workers) {
  const std::optional<std::filesystem::path> folder = navmesh_cache_folder();
  if (!folder) return bake_navmesh(level, settings, workers);
  const std::uint64_t key = bake_key(level, settings);
  const std::filesystem::path path = *folder / fmt::format("{:016x}.navmesh", key);
  if (std::optional<NavMesh> cached = load_cached_navmesh(path, key)) return std::move(*cached);
  NavMesh mesh = bake_navmesh(level, settings, workers);
  save_cached_navmesh(path, key, mesh);
  return mesh;
}

}  // namespace sensebench
