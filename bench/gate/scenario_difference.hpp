#pragma once

#include <string>

#include "bench/measure/results.hpp"

// Whether two sets of results are of the same scenario, and so can be compared.

namespace sensebench {

/// Why two cases cannot be compared, or empty if they differ only in their level's geometry or in how they were run.
std::string scenario_difference(const CaseResult& before, const CaseResult& after, bool level_renamed);

/// Whether the geometry differs, which puts every agent of a crowd somewhere else.
bool is_edited(const Heat& before, const Heat& after);

/// The case's heat with the same crowd as `heat`, or null.
const Heat* find_heat(const CaseResult& result, const Heat& heat);

}  // namespace sensebench
