#include "bench/level/import/level_reader.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/level/import/formats.hpp"
#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

RawLevel parse_level_file(const std::filesystem::path& path, const LevelOptions& options) {
  if (has_level_extension(path)) {
    const std::string extension = lower_case(path.extension().string());
    const std::string bytes = read_level_bytes(path);
    if (extension == ".obj") return parse_obj(decode_ascii_based(bytes, options.encoding), path.string());
    if (extension == ".ply") return parse_ply(bytes, path.string());
    if (extension == ".gltf" || extension == ".glb") return parse_gltf(bytes, path, options);
    return parse_with_assimp(bytes, path, options);
  }
  require_file(path);
  throw Error(fmt::format(
      "{} is in no level format that can be read; export it as {}, or if Detour saved it, give it to --navmesh",
      path.string(), level_extensions_in_words()));
}

}  // namespace

std::string level_extensions_in_words() {
  return fmt::format("{} or {}", fmt::join(kLevelExtensions.begin(), kLevelExtensions.end() - 1, ", "),
                     kLevelExtensions.back());
}

LevelFile read_level(const std::filesystem::path& path, const LevelOptions& options) {
  return finish_level(parse_level_file(path, options), options, path.string());
}

LevelFile apply_options(Level level, const LevelOptions& options, std::string_view name) {
  RawLevel raw{.triangles = std::move(level.triangles), .groups = std::move(level.groups)};
  raw.vertices.reserve(level.vertices.size());
  for (const Vec3 vertex : level.vertices) raw.vertices.push_back(widen(vertex));
  LevelFile file = finish_level(std::move(raw), options, name);
  file.level.doors = std::move(level.doors);
  return file;
}

}  // namespace sensebench
