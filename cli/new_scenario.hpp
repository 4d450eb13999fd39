#pragma once

#include <filesystem>
#include <string>

namespace sensebench {

/// Throws an Error unless a scenario can be written there without replacing anything.
void require_new_scenario(const std::filesystem::path& path);

/// Whole or not at all.
void write_new_scenario(const std::filesystem::path& path, const std::string& text);

}  // namespace sensebench
