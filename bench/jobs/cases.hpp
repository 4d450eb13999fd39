#pragma once

#include <functional>
#include <span>

#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/scenario/suite.hpp"

namespace sensebench {

/// What a command does with one case. The result comes with its name and settings.
using CaseJob = std::function<void(const Scenario&, CaseResult&, Findings&)>;

/// Does `job` for each case. An Error in one case is noted, and the others go on; if no case is left, it is thrown.
Results run_cases(std::span<const Case> cases, const CaseJob& job);

}  // namespace sensebench
