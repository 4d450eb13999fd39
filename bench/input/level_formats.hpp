#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "bench/input/level_reader.hpp"
#include "bench/input/raw_level.hpp"

namespace sensebench {

// The steps of read_level(). A parser takes the file's contents, and its path or name for messages.

/// Whether the path ends as that of a level does.
bool has_level_extension(const std::filesystem::path& path);

/// The bytes of a level or of a file that it refers to. One that is empty, too large or a Git LFS pointer is an Error.
std::string read_level_bytes(const std::filesystem::path& path);

/// `text` is as read_text() gives it.
RawLevel parse_obj(std::string_view text, std::string_view name);
/// glTF or GLB. The files of its buffers are looked for beside `path`; if that is empty, no file is opened.
RawLevel parse_gltf(std::string_view bytes, const std::filesystem::path& path);
RawLevel parse_ply(std::string_view bytes, std::string_view name);
/// FBX or STL, as the extension of `path` says.
RawLevel parse_with_assimp(std::string_view bytes, const std::filesystem::path& path);

LevelFile finish_level(RawLevel raw, const LevelOptions& options, std::string_view name);

}  // namespace sensebench
