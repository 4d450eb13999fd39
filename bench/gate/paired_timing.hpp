#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bench/gate/outcome.hpp"
#include "bench/gate/timed_rounds.hpp"

// Paired timing of two sensors: rounds are played until they settle the question, or the time is up.

namespace sensebench {

/// A worst tick varies more than a mean, so it may rise by this many times the threshold.
inline constexpr double kWorstTickAllowance = 5;

struct TimingRules {
  double threshold = 0.1;  ///< The slowdown that fails, as a share.
  double risk = 0.05;      ///< That any interval of a look misses the truth.
  double limit_s = 15;     ///< For both looks, with their set-up.
  std::uint64_t seed = 1;
};

/// A check of the mean tick and, unless the candidate was too slow to finish a pass, one of the worst tick. A slowdown
/// fails only if a second look finds one too. `start` gives fresh sensors for each look, and `now_s` is the clock of
/// the time limit.
std::vector<GateCheck> compare_times(const std::function<TimedPair()>& start, const TimingRules& rules,
                                     const std::function<double()>& now_s);

}  // namespace sensebench
