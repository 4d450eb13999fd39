#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "bench/gate/figure_checks.hpp"
#include "bench/gate/replay.hpp"

// An edit of a level moves every figure a little, and puts a seeded crowd somewhere else. So the gate asks two
// questions apart: whether the code got worse, by playing it in the baseline's scene, and what the edit did.

namespace sensebench {

struct BaselineRules {
  double tolerance = 0.02;
  std::uint32_t seeds = 10;
  bool level_renamed = false;      ///< The user has said that a level of another name is the same one, edited.
  bool candidate_is_fresh = true;  ///< It was made just now, by the code that a replay runs.
};

/// One comparison of one case.
struct StoredScene {
  const Setting& settings;
  const Comparison& comparison;
};

/// Adds its checks to each pair, and returns a note that says what was compared.
std::string check_across_edit(StoredScene before, StoredScene after, std::span<RowPair> pairs,
                              const BaselineRules& rules, const SceneReplayer& replayer);

}  // namespace sensebench
