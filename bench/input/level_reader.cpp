#include "bench/input/level_reader.hpp"

#include <utility>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/input/level_formats.hpp"
#include "bench/input/limits.hpp"
#include "bench/input/names.hpp"
#include "bench/input/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

RawLevel parse_level_file(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".obj") {
    const std::string text = decode_text(read_level_bytes(path));
    return parse_obj(text, path.string());
  }
  if (extension == ".gltf" || extension == ".glb") return parse_gltf(read_level_bytes(path), path);
  if (extension == ".fbx" || extension == ".stl") return parse_with_assimp(read_level_bytes(path), path);
  if (extension == ".ply") return parse_ply(read_level_bytes(path), path.string());
  require_file(path);
  throw Error(fmt::format(
      "{} is in no level format that can be read; export it as .obj, .gltf, .glb, .fbx, .ply or .stl", path.string()));
}

}  // namespace

std::string read_level_bytes(const std::filesystem::path& path) {
  require_file(path);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(fmt::format("{} is not a plain file; save the level to one", path.string()));
  if (size == 0) throw Error(fmt::format("{} is empty; export the level again", path.string()));
  if (size > kMaxLevelFileBytes) {
    throw Error(fmt::format("{} has more than {} bytes, the limit; export the collision mesh alone, with no textures",
                            path.string(), kMaxLevelFileBytes));
  }
  std::string bytes = read_file(path);
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error(fmt::format("{} is a Git LFS pointer, not the file itself; run 'git lfs pull'", path.string()));
  }
  return bytes;
}

LevelFile read_level(const std::filesystem::path& path, const LevelOptions& options) {
  return finish_level(parse_level_file(path), options, path.string());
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
