#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/jobs/comparison.hpp"
#include "bench/results/results.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"

namespace sensebench {

struct ComparisonOptions {
  Selection selection;  ///< From the flags.
  Listing fallback = Listing::kDefault;
  JudgingOptions judging;
  const SceneGeometry* geometry = nullptr;                       ///< If set, in place of the scenario's level.
  std::function<void(const Scene&, Comparison&)> after_judging;  ///< If set, for what needs the scene before it goes.
};

/// Whether the scenario's geometry is in files, and so cannot be built again from its settings once they are edited.
bool has_geometry_in_files(const LevelSpec& level);

/// Times and judges the sensors of one case at each of its crowd sizes, and checks their claims and limits.
std::vector<Comparison> compare_strategies(const std::string& case_name, Scenario scenario,
                                           const ComparisonOptions& options, Findings& findings, Monitor& monitor);

/// Judges what the engine reported in the scenario's trace, with a row for each sense that the trace lists.
Comparison judge_trace(const std::string& case_name, const Scenario& scenario, const ComparisonOptions& options,
                       Monitor& monitor);

}  // namespace sensebench
