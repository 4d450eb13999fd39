#include "bench/judge/trace_judge.hpp"

#include <algorithm>
#include <utility>

namespace sensebench {

void TraceJudge::settle(Dispute dispute, const Truth& truth, const Answers& /*answers*/, const FrameSource& names) {
  History& history = histories_[pair_key(dispute.observer, dispute.target)];
  if (dispute.verdict >= Verdict::kStale && is_right_for_old_pose(dispute, truth)) {
    dispute.verdict = Verdict::kStale;
    history.right_s[static_cast<std::size_t>(dispute.reported)] = now_s_;
  }
  // An answer that is no defect when given does not become one by being held.
  if (dispute.verdict == Verdict::kBorderline) history.right_s[static_cast<std::size_t>(dispute.reported)] = now_s_;
  if (dispute.verdict == Verdict::kGlimpse) history.glimpsed_s = now_s_;
  if (dispute.verdict == Verdict::kPhantom && is_recent(history.glimpsed_s)) dispute.verdict = Verdict::kStale;

  Mismatch mismatch = describe(dispute, truth, names);
  const bool from_the_start = history.right_s[0] == kNever && is_recent(first_s_);
  if (dispute.verdict == Verdict::kMissed && (truth.sense() == Sense::kHearing || from_the_start)) {
    silences_.push_back({truth.sense() == Sense::kHearing ? now_s_ : first_s_, dispute, std::move(mismatch)});
  } else {
    count(dispute, mismatch);
  }
}

void TraceJudge::begin_tick(const Truth& truth, const Answers& answers) {
  const double before_s = std::exchange(now_s_, truth.frame().time_s);
  if (truth.frame().tick == 0) first_s_ = now_s_;
  if (old_poses_) old_poses_->add(truth.frame());
  for (const Percept& percept : truth.percepts()) {
    History& history = histories_[pair_key(percept)];
    if (std::exchange(history.perceived_s, now_s_) != before_s) history.right_s[0] = before_s;
    history.right_s[static_cast<std::size_t>(percept.grade)] = now_s_;
  }
  std::erase_if(histories_, [&](const auto& entry) {
    return !is_recent(std::max(std::ranges::max(entry.second.right_s), entry.second.glimpsed_s));
  });
  settle_silences(truth, answers);
}

bool TraceJudge::is_stale(const Dispute& dispute, const Truth& truth, const Answers& /*answers*/) const {
  const auto found = histories_.find(pair_key(dispute.observer, dispute.target));
  if (found == histories_.end() || (truth.sense() == Sense::kHearing && dispute.reported == Grade::kNone)) return false;
  const std::array<double, 3>& right_s = found->second.right_s;
  return is_recent(dispute.either_grade ? std::max(right_s[1], right_s[2])
                                        : right_s[static_cast<std::size_t>(dispute.reported)]);
}

bool TraceJudge::is_right_for_old_pose(const Dispute& dispute, const Truth& truth) const {
  std::optional<reference::Pair> pair = truth.pair(dispute.observer, dispute.target);
  if (!old_poses_ || !pair) return false;
  const Agent target = old_poses_->of(*pair->target.agent);
  pair->target = reference::Body(target);
  const Grade grade = truth.reference().sight().grade(*pair);
  return dispute.either_grade ? grade != Grade::kNone : grade == dispute.reported;
}

void TraceJudge::settle_silences(const Truth& truth, const Answers& answers) {
  std::erase_if(silences_, [&](Silence& silence) {
    const AgentId observer = silence.dispute.observer;
    const AgentId target = silence.dispute.target;
    const bool too_late = !is_recent(silence.time_s);
    const bool reported = find_grade(answers.percepts(), observer, target).has_value();
    const bool out_of_view = truth.sense() == Sense::kSight && truth.grade(observer, target) == Grade::kNone;
    if (!too_late && !reported && !out_of_view) return false;
    ever_late_ = ever_late_ || (!too_late && reported);
    count_as(silence, too_late ? Verdict::kMissed : Verdict::kStale);
    return true;
  });
}

void TraceJudge::count_as(Silence& silence, Verdict verdict) {
  silence.dispute.verdict = verdict;
  count(silence.dispute, silence.mismatch);
}

void TraceJudge::settle_the_rest() {
  // Where the trace ends too soon to tell, only a sensor that has been late before gets the benefit of the doubt.
  for (Silence& silence : silences_) count_as(silence, ever_late_ ? Verdict::kStale : Verdict::kMissed);
  silences_.clear();
}

}  // namespace sensebench
