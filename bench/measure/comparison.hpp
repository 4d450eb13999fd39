#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "bench/measure/heat.hpp"
#include "bench/measure/results.hpp"

namespace sensebench {

struct ComparisonOptions {
  Selection selection;  ///< From the flags.
  Listing fallback = Listing::kDefault;
  JudgingOptions judging;
  const SceneGeometry* geometry = nullptr;                 ///< If set, in place of the scenario's level.
  std::function<void(const Arena&, Heat&)> after_judging;  ///< If set, for what needs the arena before it goes.
};

/// Whether the scenario's geometry is in files, and so cannot be built again from its settings once they are edited.
bool has_geometry_in_files(const LevelSpec& level);

/// Times and judges the entrants of one case at each of its crowd sizes, and checks their claims and limits.
std::vector<Heat> compare_strategies(const std::string& case_name, Scenario scenario, const ComparisonOptions& options,
                                     Findings& findings, Monitor& monitor);

}  // namespace sensebench
