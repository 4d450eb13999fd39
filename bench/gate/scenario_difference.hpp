#pragma once

#include <string>

#include "bench/results/results.hpp"

// Whether two sets of results are of the same scenario, and so can be compared.

namespace sensebench {

/// Why two cases cannot be compared, or empty if they differ only by an edit of their level or in how they were run.
std::string scenario_difference(const CaseResult& before, const CaseResult& after, bool level_renamed);

/// Whether the placed agents, the lights, the doors, the goals or the place of the crowd differ.
bool is_restaged(const Setting& before, const Setting& after);

/// The geometry of `after`, with the staging of `before`.
Setting with_staging_of(Setting before, Setting after);

/// Whether their `[run]` tables differ.
bool names_other_strategies(const CaseResult& before, const CaseResult& after);

bool has_navmesh(const Comparison& comparison);
bool has_other_geometry(const Comparison& before, const Comparison& after);

/// The case's comparison with the same crowd as `comparison`, or null.
const Comparison* find_comparison(const CaseResult& result, const Comparison& comparison);

}  // namespace sensebench
