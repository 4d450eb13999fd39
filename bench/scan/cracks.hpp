#pragma once

#include <vector>

#include "bench/scan/finding.hpp"
#include "bench/scan/site.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench::scan {

/// The openings narrower than `gap_m` through which a guard on reachable ground sees a standing player on reachable
/// ground, with the doors shut. Those that expose the most ground come first.
std::vector<Finding> find_cracks(const Site& site, float gap_m, Monitor& monitor);

}  // namespace sensebench::scan
