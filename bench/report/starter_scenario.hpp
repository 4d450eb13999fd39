#pragma once

#include <filesystem>
#include <string>

#include "bench/jobs/inspection.hpp"

namespace sensebench {

/// A commented scenario for the level of `scenario`, whose paths hold from `folder`.
std::string starter_scenario(const Inspection& inspection, const Scenario& scenario,
                             const std::filesystem::path& folder);

}  // namespace sensebench
