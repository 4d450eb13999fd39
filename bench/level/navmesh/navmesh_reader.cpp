#include "bench/level/navmesh/navmesh_reader.hpp"

#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "bench/level/navmesh/detour_file.hpp"
#include "bench/text/files.hpp"
#include "bench/text/limits.hpp"
#include "core/base/error.hpp"
#include "core/navmesh/build.hpp"

namespace sensebench {
namespace {

/// Whether most of a navmesh that was read with Z up stands on end.
bool stands_on_end(const Level& mesh) {
  double along_y = 0;
  double along_z = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = mesh.corners(triangle);
    const Vec3d twice_area = cross(widen(b) - widen(a), widen(c) - widen(a));
    along_y += std::abs(twice_area.y);
    along_z += std::abs(twice_area.z);
  }
  return along_z > along_y;
}

LoadedNavMesh read_exported_navmesh(const std::filesystem::path& path, LevelOptions options) {
  const std::optional<Box3> clip = std::exchange(options.clip, std::nullopt);
  options.exclude.clear();
  options.include = {"*"};  // A navmesh is often hidden, or named as something that stops no ray.
  Level mesh = read_level(path, options).level;
  const bool in_recast_space = has_unreal_axes(options.transform) && stands_on_end(mesh);
  if (in_recast_space) {
    // The file's (x, y, z) was read as (x, z, y), and is to be (-x, y, -z).
    for (Vec3& vertex : mesh.vertices) vertex = {0 - vertex.x, vertex.z, 0 - vertex.y};
  }
  if (clip) mesh = apply_options(std::move(mesh), {.clip = clip, .include = {"*"}}, path.string()).level;
  if (mesh.triangles.size() > kMaxNavMeshPolygons) {
    throw Error(fmt::format("{} has more than {} triangles, the limit for a navmesh; set a clip box", path.string(),
                            kMaxNavMeshPolygons));
  }
  return {navmesh_from_mesh(mesh), options.transform.z_up && !in_recast_space};
}

}  // namespace

LoadedNavMesh read_navmesh(const std::filesystem::path& path, const LevelOptions& options) {
  if (has_level_extension(path)) return read_exported_navmesh(path, options);
  const std::string bytes = read_level_bytes(path);
  if (!is_detour_file(bytes)) {
    throw Error(fmt::format("{} is neither a Detour tile set (MSET) nor a mesh; export the navmesh as {}",
                            path.string(), level_extensions_in_words()));
  }
  NavMesh navmesh = parse_detour_file(bytes, path.string(), options.transform, options.clip);
  if (navmesh.polygons.empty()) {
    throw Error(fmt::format(
        "{} has no polygon to stand on{}", path.string(),
        options.clip ? " inside the clip box; widen it"
                     : "; check --navmesh-scale, and that its polygons have flags, as those with none are disabled"));
  }
  return {std::move(navmesh)};
}

}  // namespace sensebench
