#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sensebench {

/// A file's bytes. Throws an Error that names the path and the cause, and suggests a near name for a missing file.
std::string read_file(const std::filesystem::path& path);

/// The bytes of a level or of a file that it refers to. One that is empty, too large or a Git LFS pointer is an Error.
std::string read_level_bytes(const std::filesystem::path& path);

/// Creates or replaces a file, and throws an Error unless every byte reached it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws the Error that read_file() would if `path` is not a file.
void require_file(const std::filesystem::path& path);

}  // namespace sensebench
