#pragma once

#include <span>
#include <string>

#include "bench/gate/level_edit.hpp"
#include "bench/gate/outcome.hpp"
#include "bench/gate/replay.hpp"
#include "bench/gate/snapshot.hpp"

// The deterministic layers of the gate: a candidate's figures against a baseline's.

namespace sensebench {

/// Checks the named cases, each of which is in one of the two at least. No case's verdict depends on another case.
GateOutcome compare_with_baseline(const Snapshot& baseline, const Snapshot& candidate,
                                  std::span<const std::string> cases, const BaselineRules& rules,
                                  const SceneReplayer& replayer);

}  // namespace sensebench
