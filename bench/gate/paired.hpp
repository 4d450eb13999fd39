#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/gate/duel.hpp"
#include "bench/gate/outcome.hpp"
#include "bench/input/monitor.hpp"
#include "bench/input/suite.hpp"

// `gate --paired` and `gate --against`: a duel for each case, crowd size, entrant and number of threads.

namespace sensebench {

struct PairedOptions {
  Selection selection;                      ///< The new side's strategies, and the schedules of both.
  std::optional<std::string> old_strategy;  ///< If it is not the same as the new one.
  std::filesystem::path old_program;
  std::vector<std::string> worker_flags;  ///< For both sides.
  DuelRules rules;                        ///< Its risk is that of all the duels together.
  std::size_t duels = 1;                  ///< In the whole suite, whichever of its shards this is.
};

/// A broken case has none.
std::size_t count_duels(std::span<const Case> cases, const Selection& selection);

/// Adds a check to `outcome` for each duel, and returns the record of what ran.
Results time_in_pairs(std::span<const Case> cases, const PairedOptions& options, GateOutcome& outcome,
                      Monitor& monitor);

}  // namespace sensebench
