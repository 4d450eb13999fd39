#pragma once

#include <string>

#include "bench/jobs/inspection.hpp"

namespace sensebench {

/// The level from above, with all its storeys, its navmesh and the scenario's placed agents.
std::string inspection_svg(const Inspection& inspection, const Scenario& scenario);

}  // namespace sensebench
