#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Results get committed and mailed, so they name no folder outside the project. The project is the Git work tree that
// holds the working folder, or else the working folder itself.

namespace sensebench {

/// The path from the working folder; none if it leads out of the project.
std::optional<std::filesystem::path> path_in_project(const std::filesystem::path& path);

/// A message in which each path to somewhere outside the project is cut down to its last name.
std::string without_outside_folders(std::string_view text);

/// Notes in the user's cache where a file or folder is, and returns an opaque key.
std::string remember_path(const std::filesystem::path& path);
/// The absolute path, on the machine that made the key.
std::optional<std::filesystem::path> recall_path(const std::string& key);

}  // namespace sensebench
