#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bench/judge/judge.hpp"
#include "bench/judge/poses.hpp"
#include "bench/trace/trace_survey.hpp"

namespace sensebench {

/// The judge for one sense of a trace, which does not say when its agents looked. An answer is stale if it was right on
/// a frame no more than `lag_s` before.
///
/// That cannot decide two sorts of silence. A sound lasts one frame, so silence was nearly always right just before it;
/// and the first frame has nothing before it. These wait for up to `lag_s`: they are stale if the report comes in that
/// time, or the target leaves the view, and otherwise missed.
class TraceJudge final : public Judge {
 public:
  /// With `position_age_s`, sight is also right if it is so for where the target stood that long before.
  TraceJudge(double lag_s, double position_age_s, std::optional<std::uint32_t> only_tick)
      : Judge(only_tick), lag_s_(lag_s + kTraceClockS) {
    if (position_age_s > 0) old_poses_.emplace(position_age_s);
  }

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

  void settle_the_rest() override;
  void begin_tick(const Truth& truth, const Answers& answers) override;
  bool is_stale(const Dispute& dispute, const Truth& truth, const Answers& answers) const override;
  void settle(Dispute dispute, const Truth& truth, const Answers& answers, const FrameSource& names) override;

  bool is_recent(double time_s) const { return now_s_ - time_s <= lag_s_; }
  bool is_right_for_old_pose(const Dispute& dispute, const Truth& truth) const;
  void settle_silences(const Truth& truth, const Answers& answers);
  void count_as(Silence& silence, Verdict verdict);

  double lag_s_;
  std::optional<OldPoses> old_poses_;
  double first_s_ = 0;
  double now_s_ = kNever;
  std::unordered_map<std::uint64_t, History> histories_;  ///< By pair_key().
  std::vector<Silence> silences_;
  bool ever_late_ = false;
};

}  // namespace sensebench
