#include "bench/input/level_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/input/level_formats.hpp"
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
  throw Error(
      fmt::format("{} is in no level format that can be read; export it as .obj, .gltf, .glb, .fbx, .ply or .stl, or "
                  "if Detour saved it, give it to --navmesh",
                  path.string()));
}

}  // namespace

bool has_level_extension(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 6> kExtensions{".obj", ".gltf", ".glb", ".fbx", ".ply", ".stl"};
  return std::ranges::count(kExtensions, lower_case(path.extension().string())) > 0;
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
