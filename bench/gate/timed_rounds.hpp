#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "bench/gate/outcome.hpp"
#include "core/base/random.hpp"

// The samples of paired timing, and what they show. The baseline and the candidate take short turns on the same frames,
// so that whatever the machine does, it does to both.

namespace sensebench {

/// Two sensors that are ready to be timed. Each call plays one tick and returns its milliseconds; after the last tick
/// of a pass comes the first.
struct TimedPair {
  std::function<double()> play_baseline;
  std::function<double()> play_candidate;
  std::uint32_t ticks_a_pass = 1;
};

/// One time of both sensors.
struct TimeChange {
  GateVerdict verdict = GateVerdict::kInconclusive;
  double baseline_ms = 0;
  double candidate_ms = 0;
  double change = 0;                 ///< The candidate's time over the baseline's, less 1.
  std::optional<Interval> interval;  ///< Of the change; none if there are too few samples.
};

/// A round is one whole pass of each sensor, so a cost that falls on a single tick is in every round.
class TimedRounds {
 public:
  /// `threshold` is the slowdown that fails, as a share.
  TimedRounds(TimedPair pair, double threshold) : pair_(std::move(pair)), threshold_(threshold) {}

  void play_round(Random& random);
  std::size_t count() const { return baseline_.size(); }

  /// Whether the candidate was stopped, as part of a pass took it longer than any noise could explain. No more rounds
  /// may be played, and mean_tick() is a lower bound.
  bool candidate_gave_out() const { return gave_out_; }

  /// `risk` is the chance that the interval misses the truth. If there is `no_more_time`, few rounds have to do.
  TimeChange mean_tick(double risk, bool no_more_time) const;
  /// The tick of the pass that is slowest round after round, so that a hiccup of the machine is not taken for a stall.
  TimeChange worst_tick(double threshold, double risk) const;

 private:
  using Pass = std::vector<double>;  ///< Milliseconds, by tick.

  void play_turn(bool baseline_first);
  void record_turn(std::size_t first_tick, std::size_t end_tick);
  bool is_far_behind() const;
  void finish_apart();
  TimeChange by_batches_of(std::size_t rounds, double risk) const;

  TimedPair pair_;
  double threshold_;
  std::vector<Pass> baseline_;
  std::vector<Pass> candidate_;
  double baseline_pass_ms_ = 0;  ///< So far in this round.
  double candidate_pass_ms_ = 0;
  std::vector<double> baseline_turns_ms_;  ///< Of all rounds; the two sensors' nth turns are of the same ticks.
  std::vector<double> candidate_turns_ms_;
  bool gave_out_ = false;
};

}  // namespace sensebench
