#pragma once

#include <string>

#include "bench/jobs/inspection.hpp"

namespace sensebench {

/// A plan of each storey, one under the other, with the navmesh and all that the scenario places.
std::string inspection_svg(const Inspection& inspection);

}  // namespace sensebench
