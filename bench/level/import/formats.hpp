#pragma once

#include <filesystem>
#include <string_view>

#include "bench/level/import/level_reader.hpp"
#include "bench/level/import/raw_level.hpp"

namespace sensebench {

// The steps of read_level(). A parser takes the file's contents, and its path or name for messages.

/// `text` is as decode_text() gives it.
RawLevel parse_obj(std::string_view text, std::string_view name);
/// glTF or GLB. The files of its buffers are looked for beside `path`; if that is empty, no file is opened.
RawLevel parse_gltf(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options = {});
RawLevel parse_ply(std::string_view bytes, std::string_view name);
/// FBX or STL, as the extension of `path` says.
RawLevel parse_with_assimp(std::string_view bytes, const std::filesystem::path& path, const LevelOptions& options = {});

/// Applies the options and the engines' conventions, rounds to floats, and drops what is unused or has no area.
LevelFile finish_level(RawLevel raw, const LevelOptions& options, std::string_view name);

}  // namespace sensebench
