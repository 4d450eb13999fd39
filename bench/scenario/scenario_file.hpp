#pragma once

#include <filesystem>
#include <string>

#include "bench/settings/setting.hpp"

namespace sensebench {

/// A TOML file's settings. Bytes that do not decode do no harm in a comment or in prose; in a name they are an Error.
Setting read_scenario_file(const std::filesystem::path& path, const std::string& encoding = {});

}  // namespace sensebench
