#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenario/level_options.hpp"
#include "core/base/vec3.hpp"
#include "core/geometry/level.hpp"

namespace sensebench {

/// A level, and counts of what was left out of it. The level has no unused vertex and no empty group.
struct LevelFile {
  Level level;
  std::size_t dropped = 0;   ///< Triangles of zero area.
  std::size_t excluded = 0;  ///< Triangles of excluded groups.
  std::size_t clipped = 0;   ///< Triangles that lie outside the clip box, wholly or in part.
  std::size_t lines_and_points = 0;
  std::string conventions_note;  ///< One line on what the engines' conventions left out, if they did.
};

/// ".obj, .gltf, ... or .stl", for messages.
std::string level_extensions_in_words();

/// Reads OBJ, glTF, GLB, FBX, PLY or STL, as the extension says. A level with no triangles is an Error.
LevelFile read_level(const std::filesystem::path& path, const LevelOptions& options = {});

/// Treats a generated level as read_level() treats a file's. `name` is for messages.
LevelFile apply_options(Level level, const LevelOptions& options, std::string_view name);

}  // namespace sensebench
