#pragma once

#include <filesystem>
#include <string>

#include "bench/input/setting.hpp"

namespace sensebench {

/// A TOML file's settings. TOML is UTF-8, and bytes that are not do no harm in a comment or in prose. A file that has
/// them in a name is read in `encoding`, or else in its own `encoding` key; with neither, it is an Error.
Setting read_scenario_file(const std::filesystem::path& path, std::string encoding = {});

}  // namespace sensebench
