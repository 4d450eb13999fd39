#include "bench/level/import/level_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "bench/level/import/formats.hpp"
#include "bench/text/files.hpp"
#include "bench/text/names.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

struct LevelFormat {
  std::string_view extension;
  RawLevel (*parse)(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options);
};

constexpr auto kLevelFormats = std::to_array<LevelFormat>({
    {".obj", [](auto bytes, const auto& path,
                const auto& options) { return parse_obj(decode_ascii_based(bytes, options.encoding), path.string()); }},
    {".gltf", parse_gltf},
    {".glb", parse_gltf},
    {".fbx", parse_with_assimp},
    {".ply", [](auto bytes, const auto& path, const auto& /*options*/) { return parse_ply(bytes, path.string()); }},
    {".stl", parse_with_assimp},
});
static_assert(std::ranges::equal(kLevelFormats, kLevelExtensions, {}, &LevelFormat::extension));

const LevelFormat* level_format_of(const std::filesystem::path& path) {
  const auto found = std::ranges::find(kLevelFormats, lower_case(path.extension().string()), &LevelFormat::extension);
  return found == kLevelFormats.end() ? nullptr : &*found;
}

RawLevel parse_level_file(const std::filesystem::path& path, const LevelOptions& options) {
  if (const LevelFormat* format = level_format_of(path)) return format->parse(read_level_bytes(path), path, options);
  require_file(path);
  throw Error(fmt::format(
      "{} is in no level format that can be read; export it as {}, or if Detour saved it, give it to --navmesh",
      path.string(), level_extensions_in_words()));
}

}  // namespace

std::string level_extensions_in_words() {
  std::string words;
  for (const LevelFormat& format : kLevelFormats) {
    if (!words.empty()) words += &format == &kLevelFormats.back() ? " or " : ", ";
    words += format.extension;
  }
  return words;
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
