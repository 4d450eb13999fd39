#pragma once

#include <string>
#include <vector>

#include "bench/gate/outcome.hpp"
#include "bench/gate/snapshot.hpp"

// The deterministic layers of the gate: a candidate's figures against a baseline's.

namespace sensebench {

struct BaselineRules {
  double tolerance = 0.02;
  std::vector<std::string> cases;  ///< Those of the baseline that the candidate must have.
  bool level_renamed = false;      ///< The user has said that a level of another name is the same one, edited.
};

/// On an edited level with a crowd, one side at least must have seeds.
GateOutcome compare_with_baseline(const Snapshot& baseline, const Snapshot& candidate, const BaselineRules& rules);

}  // namespace sensebench
