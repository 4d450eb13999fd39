#pragma once

#include <span>

#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "bench/measure/results.hpp"

namespace sensebench {

bool applies_to(const Limit& limit, const RowKey& key);

/// Throws an Error for a limit or waiver that names an unknown strategy or cause, as it could never apply.
void check_limit_names(const Scenario& scenario);

/// A limit that fits none of the rows holds whatever happens, which its owner should know.
void warn_of_idle_limits(std::span<const Row> rows, const Scenario& scenario, Monitor& monitor);

/// Holds a row to its claim, and to the scenario's limits.
void check_row(const Row& row, const Scenario& scenario, Findings& findings);

/// An engine's sensor claims nothing, so where no limit fits its row, any defect that is not waived fails it.
void check_trace_row(const Row& row, const Scenario& scenario, Findings& findings);

}  // namespace sensebench
