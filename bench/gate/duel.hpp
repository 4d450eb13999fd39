#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bench/gate/outcome.hpp"

// Paired timing: two sides take turns on the same frames, so that whatever the machine does, it does to both.

namespace sensebench {

/// Plays a side's next ticks, and gives the milliseconds that they took. After the last frame comes the first.
using PlayTicks = std::function<double(std::uint32_t ticks)>;

struct Duel {
  PlayTicks play_old;
  PlayTicks play_new;
  std::uint32_t ticks_a_pass = 1;
};

struct DuelRules {
  double threshold = 0.1;  ///< The slowdown that fails, as a share.
  double risk = 0.05;      ///< That any interval of a look misses the truth.
  double limit_s = 15;     ///< For both looks, with their set-up.
  std::uint64_t seed = 1;
};

/// The rounds that one pair of processes played. Changes are the new side's time over the old one's, less 1.
struct DuelLook {
  GateVerdict verdict = GateVerdict::kInconclusive;
  std::size_t rounds = 0;
  double old_ms = 0;  ///< A tick, and so is `new_ms`.
  double new_ms = 0;
  double change = 0;                 ///< The median of the rounds'.
  std::optional<Interval> interval;  ///< None if the time ran out too soon.
};

struct DuelResult {
  GateVerdict verdict = GateVerdict::kInconclusive;
  std::vector<DuelLook> looks;  ///< A second only if the first found the new side slower.
};

/// `start` gives fresh sides for each look, and `now_s` is the clock of the time limit.
DuelResult fight_duel(const std::function<Duel()>& start, const DuelRules& rules, const std::function<double()>& now_s);

/// The result as a row's check, with its message.
GateCheck check_of_duel(const DuelResult& result, const DuelRules& rules);

}  // namespace sensebench
