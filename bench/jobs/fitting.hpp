// The `fit` command: from a trace to the rule that its sensor follows.
#pragma once

#include <string>
#include <vector>

#include "bench/fit/fit.hpp"
#include "bench/jobs/comparison.hpp"
#include "bench/scenario/suite.hpp"

namespace sensebench {

struct Fitting {
  std::vector<std::string> kind_names;  ///< By KindId.
  std::vector<fit::SenseFit> fits;
  std::vector<std::string> diagnosis;  ///< Of faults that no fitted rule shows, such as a sense that reports nothing.
  Case fitted;                         ///< The scenario with that rule, less the bugs that no scenario can state.
};

/// Declares the kinds and the doors that the trace names and the scenario lacks, as a trace may come with no scenario.
void adopt_trace_names(Setting& settings);

/// With `is_meant`, the scenario's rule is what the user believes the sensor to follow.
Fitting fit_trace(const Case& given, bool is_meant, Monitor& monitor);

/// No rule explains a wrong believed position, so those that the judge found by the fitted one are bugs.
void add_faulty_beliefs(const Comparison& judged, Fitting& fitting);

}  // namespace sensebench
