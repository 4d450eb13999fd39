#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "bench/report/console.hpp"
#include "bench/world/inspection.hpp"

namespace sensebench {

/// Lists the `most_groups` largest groups.
void print_inspection(const Inspection& inspection, std::size_t most_groups, Console& console);

std::string inspection_json(const Inspection& inspection);

/// The level from above, with all its storeys, its navmesh and the scenario's placed agents.
std::string inspection_svg(const Inspection& inspection, const Scenario& scenario);

/// A commented scenario for the level of `scenario`, whose paths hold from `folder`.
std::string starter_scenario(const Inspection& inspection, const Scenario& scenario,
                             const std::filesystem::path& folder);

}  // namespace sensebench
