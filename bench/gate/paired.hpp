#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/gate/outcome.hpp"
#include "bench/gate/paired_timing.hpp"
#include "bench/scenario/suite.hpp"
#include "bench/system/monitor.hpp"

// `gate --paired` and `gate --against`: a comparison for each case, crowd size, sensor and number of threads.

namespace sensebench {

struct PairedOptions {
  Selection selection;                      ///< The new side's strategies, and the schedules of both.
  std::optional<std::string> old_strategy;  ///< If it is not the same as the new one.
  std::filesystem::path old_program;
  std::vector<std::string> worker_flags;  ///< For both sides.
  TimingRules rules;                      ///< Its risk is that of all the comparisons together.
  std::size_t comparisons = 1;            ///< In the whole suite, whichever of its shards this is.
};

/// A broken case has none.
std::size_t count_comparisons(std::span<const Case> cases, const Selection& selection);

/// Adds the checks of each comparison to `outcome`, and returns the record of what ran.
Results time_in_pairs(std::span<const Case> cases, const PairedOptions& options, GateOutcome& outcome,
                      Monitor& monitor);

}  // namespace sensebench
