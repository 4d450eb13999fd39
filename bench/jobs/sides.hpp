#pragma once

#include <vector>

#include "bench/jobs/simulation.hpp"
#include "bench/scenario/scenario.hpp"

namespace sensebench {

/// Every pairing of the chosen sight and hearing, and then the reference, with no plays yet. Flags win over the
/// scenario, and a sense for which neither names a strategy gets the best that there is. Keys have the sense, the
/// strategy and the schedule: those that were named or, if both or neither were, "both" and "SIGHT+HEARING".
std::vector<Side> choose_sides(const Scenario& scenario, const Selection& flags, bool with_reference);

}  // namespace sensebench
