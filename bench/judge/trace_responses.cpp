#include "bench/judge/trace_responses.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "bench/judge/episodes.hpp"
#include "bench/trace/trace_survey.hpp"

namespace sensebench {

ResponseTracker::ResponseTracker(const Scenario& scenario, bool measured)
    : scenario_(scenario),
      patience_s_(kTraceClockS + (measured ? std::max(scenario.reaction.awareness.alert_s, scenario.reaction.latest_s)
                                           : scenario.trace->lag_s)),
      reactions_{Reactions{.measured = measured}, Reactions{.measured = measured}} {}

void ResponseTracker::follow(std::span<const Truth> truths, std::span<const Percept> responses,
                             const FrameSource& names) {
  const Frame& frame = truths.front().frame();
  const double step_s = frame.time_s - std::exchange(now_s_, frame.time_s);
  gap_s_ = reactions_.front().measured && frame.tick > 0 && is_gap(step_s, scenario_.reaction) ? step_s : 0;
  for (auto& [key, track] : tracks_) track.before = std::exchange(track.grade, Grade::kNone);
  for (const Truth& truth : truths) {
    for (const Percept& percept : truth.percepts()) perceive(truth, percept, names);
  }

  for (auto& [key, track] : tracks_) {
    age_calls(track);
    const auto said = find_grade(responses, static_cast<AgentId>(key >> 32U), static_cast<AgentId>(key));
    if (said) respond(track, *said);
    const bool earned = track.lasting != Grade::kNone || track.answered != Grade::kNone;
    track.lasting = !said || !earned ? Grade::kNone : highest_meant_by(*said);
    track.answered = std::min(track.answered, track.grade);
    std::fill_n(track.answered_until_s.begin() + 1, static_cast<int>(track.answered), now_s_);
  }
  std::erase_if(tracks_, [&](const auto& entry) {
    const Track& track = entry.second;
    return track.grade == Grade::kNone && track.lasting == Grade::kNone && track.calls.empty() &&
           now_s_ - track.answered_until_s[1] > scenario_.reaction.awareness.alert_s + kTraceClockS;
  });
}

void ResponseTracker::perceive(const Truth& truth, const Percept& percept, const FrameSource& names) {
  Track& track = tracks_[pair_key(percept)];
  const Grade known = std::max(track.before, track.grade);
  Grade grade = percept.grade;
  if (grade > known) {
    const double since_s = now_s_ - track.answered_until_s[track.ungraded ? 1 : static_cast<std::size_t>(grade)];
    const auto no_higher = [&](Grade moved) { return moved <= known; };
    if (track.lasting >= grade || since_s <= scenario_.reaction.awareness.alert_s + kTraceClockS) {
      track.answered = grade;
    } else if (truth.after_some_move(*truth.pair(percept.observer, percept.target), no_higher, 0)) {
      grade = known;
    } else {
      const double delay_s = reactions_.front().measured ? 0 : designed_delay_s(truth, percept, scenario_, 0);
      track.calls.push_back({.episode = begin_episode(truth, percept, names, delay_s),
                             .sense = truth.sense(),
                             .is_rise = known != Grade::kNone,
                             .needs = grade,
                             .gap_s = gap_s_});
    }
  }
  track.grade = std::max(track.grade, grade);
}

void ResponseTracker::age_calls(Track& track) {
  std::erase_if(track.calls, [&](Call& call) {
    if (!call.over) {
      call.episode.lag_s = now_s_ - call.episode.start_s;
      call.over = track.grade < (call.is_rise ? Grade::kAlert : Grade::kSuspicious);
    }
    if (!call.over) {
      call.last_s = now_s_;
      call.needs = std::min(call.needs, track.grade);
    }
    if (now_s_ - call.last_s <= patience_s_) return false;
    give_up(call);
    return true;
  });
}

// One response serves all the calls that it is enough for. It is timed from the earliest, except that a glimpse which
// the engine was free to let pass is not held against a prompt response to a later one.
void ResponseTracker::respond(Track& track, Grade said) {
  const Grade grade = highest_meant_by(said);
  const auto others = std::ranges::stable_partition(track.calls, [&](const Call& call) { return call.needs <= grade; });
  auto call = track.calls.begin();
  if (call == others.begin()) return;
  const auto was_let_pass = [&](const Call& c) {
    return c.over && !demands_response(c) && now_s_ - c.episode.start_s > scenario_.reaction.latest_s + kTraceClockS;
  };
  for (; call + 1 != others.begin() && was_let_pass(*call); ++call) give_up(*call);

  call->episode.lag_s = now_s_ - call->episode.start_s;
  reactions_[static_cast<std::size_t>(call->sense)].add(call->episode, outcome_of_response(*call));
  track.calls.erase(track.calls.begin(), others.begin());
  track.answered = std::max(track.answered, grade);
  track.ungraded = said == Grade::kNone;
  std::fill_n(track.answered_until_s.begin() + 1, static_cast<int>(grade), now_s_);
}

// An episode or an act that is first seen after a gap may have begun at any time in it. Such a reaction is early or
// late only beyond doubt, and is never known to be in time.
Outcome ResponseTracker::outcome_of_response(const Call& call) const {
  const double uncertainty_s = std::max(call.gap_s, gap_s_);
  const Outcome outcome = outcome_of(call.episode, scenario_.reaction, kTraceClockS + uncertainty_s);
  return outcome == Outcome::kInTime && uncertainty_s > 0 ? Outcome::kBrief : outcome;
}

bool ResponseTracker::demands_response(const Call& call) const {
  return call.sense == Sense::kHearing || call.episode.lag_s > scenario_.reaction.latest_s + kTraceClockS;
}

void ResponseTracker::give_up(const Call& call) {
  reactions_[static_cast<std::size_t>(call.sense)].add(call.episode,
                                                       demands_response(call) ? Outcome::kUnnoticed : Outcome::kBrief);
}

std::array<Reactions, 2> ResponseTracker::finish(double end_s) {
  for (auto& [key, track] : tracks_) {
    for (Call& call : track.calls) {
      const double waited_s = end_s - call.episode.start_s;
      if (!call.over) call.episode.lag_s = waited_s;
      if (waited_s > scenario_.reaction.latest_s + kTraceClockS) {
        give_up(call);
      } else {
        reactions_[static_cast<std::size_t>(call.sense)].add(call.episode, Outcome::kBrief);
      }
    }
  }
  tracks_.clear();
  return reactions_;
}

}  // namespace sensebench
