#pragma once

#include <span>

#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"

namespace sensebench {

bool applies_to(const Limit& limit, const RowKey& key);
bool is_limited(const RowKey& key, const Scenario& scenario);

/// Throws an Error for a limit or waiver that names an unknown strategy or cause, as it could never apply.
void check_limit_names(const Scenario& scenario);

/// A limit that fits none of the rows checks nothing. That is a warning if it is for a strategy that another run may
/// have. It is an error if it can fit none, or names a plug-in while one that no limit names has run.
void check_idle_limits(std::span<const Row> rows, const Scenario& scenario, Findings& findings);

/// Holds a row to its claim, and to the scenario's limits.
void check_row(const Row& row, const Scenario& scenario, Findings& findings);

/// An engine's sensor claims nothing, so where no limit fits its row, any defect that is not waived fails it.
void check_trace_row(const Row& row, const Scenario& scenario, Findings& findings);

}  // namespace sensebench
