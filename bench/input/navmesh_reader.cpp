#include "bench/input/navmesh_reader.hpp"

#include <string>

#include <fmt/format.h>

#include "bench/input/detour_file.hpp"
#include "bench/input/files.hpp"
#include "bench/input/limits.hpp"
#include "core/base/error.hpp"
#include "core/space/navmesh_build.hpp"

namespace sensebench {
namespace {

NavMesh read_exported_navmesh(const std::filesystem::path& path, LevelOptions options) {
  options.exclude.clear();
  const Level mesh = read_level(path, options).level;
  if (mesh.triangles.size() > kMaxNavMeshPolygons) {
    throw Error(fmt::format("{} has more than {} triangles, the limit for a navmesh; set a clip box", path.string(),
                            kMaxNavMeshPolygons));
  }
  NavMesh navmesh = navmesh_from_mesh(mesh);
  if (navmesh.polygons.empty()) throw Error(fmt::format("{} has no polygon to stand on; check --up", path.string()));
  return navmesh;
}

}  // namespace

NavMesh read_navmesh(const std::filesystem::path& path, const LevelOptions& level) {
  if (has_level_extension(path)) return read_exported_navmesh(path, level);
  const std::string bytes = read_level_bytes(path);
  if (!is_detour_file(bytes)) {
    throw Error(fmt::format("{} is neither a Detour tile set (MSET) nor a mesh; export the navmesh as {}",
                            path.string(), level_extensions_in_words()));
  }
  NavMesh navmesh = parse_detour_file(bytes, path.string(), level.transform, level.clip);
  if (navmesh.polygons.empty()) {
    throw Error(fmt::format("{} has no polygon to stand on{}", path.string(),
                            level.clip ? " inside the clip box; widen it" : "; check --scale, or save it again"));
  }
  return navmesh;
}

}  // namespace sensebench
