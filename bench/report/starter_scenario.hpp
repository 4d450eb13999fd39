#pragma once

#include <filesystem>
#include <string>

#include "bench/jobs/inspection.hpp"

namespace sensebench {

/// A path from the working folder, as a scenario in `folder` must give it.
std::string path_from(const std::filesystem::path& folder, const std::string& path);

/// A commented scenario for the level of `scenario`, whose paths hold from `folder`.
std::string starter_scenario(const Inspection& inspection, const Scenario& scenario,
                             const std::filesystem::path& folder);

}  // namespace sensebench
