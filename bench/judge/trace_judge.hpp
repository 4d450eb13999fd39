#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bench/judge/judge.hpp"
#include "bench/trace/trace_gaps.hpp"

namespace sensebench {

/// The judge for one sense of a trace, which does not say when its agents looked. An answer is stale if it was right on
/// a frame no more than `lag_s` before.
///
/// That cannot decide two sorts of silence. A sound lasts one frame, so silence was nearly always right just before it;
/// and the first frame has nothing before it. These wait for up to `lag_s`: they are stale if the report comes in that
/// time, or the target leaves the view, and otherwise missed.
class TraceJudge {
 public:
  /// With `only_tick`, the other ticks are followed and not scored.
  TraceJudge(double lag_s, std::optional<std::uint32_t> only_tick)
      : lag_s_(lag_s + kTraceClockS), only_tick_(only_tick) {}

  void judge_tick(const Truth& truth, const Answers& answers, const FrameSource& names);
  const Judge& finish();

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  /// The last times at which the answers on a pair were right.
  struct History {
    std::array<double, 3> right_s{kNever, kNever, kNever};  ///< By Grade.
    double perceived_s = kNever;                            ///< By the rule, at either grade.
    double glimpsed_s = kNever;
  };
  struct Silence {
    double time_s = 0;
    Dispute dispute;
    Mismatch mismatch;
  };

  void remember(const Truth& truth);
  bool is_recent(double time_s) const { return now_s_ - time_s <= lag_s_; }
  bool was_right(const Dispute& dispute, Sense sense) const;
  void settle_silences(const Truth& truth, const Answers& answers);
  void count(Silence& silence, Verdict verdict);
  Judge& judge_of(std::uint32_t tick) { return only_tick_.value_or(tick) == tick ? scored_ : unscored_; }

  double lag_s_;
  std::optional<std::uint32_t> only_tick_;
  double first_s_ = 0;
  double now_s_ = kNever;
  std::unordered_map<std::uint64_t, History> histories_;  ///< By pair_key().
  std::vector<Silence> silences_;
  bool ever_late_ = false;
  Judge scored_;
  Judge unscored_;
};

}  // namespace sensebench
