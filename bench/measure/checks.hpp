#pragma once

#include "bench/input/scenario.hpp"
#include "bench/measure/results.hpp"

namespace sensebench {

/// Throws an Error for a limit or waiver that names an unknown strategy or cause, as it could never apply.
void check_limit_names(const Scenario& scenario);

/// Holds a row to its claim, and to the scenario's limits.
void check_row(const Row& row, const Scenario& scenario, Findings& findings);

}  // namespace sensebench
