#pragma once

#include <functional>
#include <span>

#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "bench/input/suite.hpp"
#include "bench/measure/heat.hpp"
#include "bench/measure/results.hpp"

namespace sensebench {

/// What a command does with one case. The result comes with its name and settings.
using CaseJob = std::function<void(const Scenario&, CaseResult&, Findings&)>;

/// Does `job` for each case. An Error in one case is noted, and the others go on; if no case is left, it is thrown.
Results run_cases(std::span<const Case> cases, const CaseJob& job);

struct ComparisonOptions {
  Selection selection;  ///< From the flags.
  Listing fallback = Listing::kDefault;
  JudgingOptions judging;
  std::function<void(const Arena&, Heat&)> after_judging;  ///< If set, for what needs the arena before it goes.
};

/// Times and judges the entrants of one case at each of its crowd sizes, and checks their claims and limits.
std::vector<Heat> compare_strategies(const std::string& case_name, Scenario scenario, const ComparisonOptions& options,
                                     Findings& findings, Monitor& monitor);

}  // namespace sensebench
