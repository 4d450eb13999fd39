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
  for (auto& [key, track] : tracks_) {
    track.before = std::exchange(track.grade, Grade::kNone);
    track.filling = false;
  }
  for (const Truth& truth : truths) {
    for (const Percept& percept : truth.percepts()) perceive(truth, percept, names);
  }

  for (auto& [key, track] : tracks_) {
    age_calls(track);
    if (!track.filling) settle_unearned_acts(track);
    const auto observer = static_cast<AgentId>(key >> 32U);
    const auto target = static_cast<AgentId>(key);
    const auto said = find_grade(responses, observer, target);
    if (said) respond(track, *said);
    if (said && track.filling) note_early_act(track, truths.front(), {observer, target, *said}, names);
    const bool earned = track.lasting != Grade::kNone || track.answered != Grade::kNone;
    track.lasting = !said || !earned ? Grade::kNone : highest_meant_by(*said);
    track.answered = std::min(track.answered, track.grade);
    std::fill_n(track.answered_until_s.begin() + 1, static_cast<int>(track.answered), now_s_);
  }
  std::erase_if(tracks_, [&](const auto& entry) {
    const Track& track = entry.second;
    return track.grade == Grade::kNone && track.lasting == Grade::kNone && track.calls.empty() && !track.filling &&
           now_s_ - track.answered_until_s[1] > scenario_.reaction.awareness.alert_s + kTraceClockS;
  });
}

void ResponseTracker::perceive(const Truth& truth, const Percept& percept, const FrameSource& names) {
  Track& track = tracks_[pair_key(percept)];
  if (scenario_.reaction.is_metered(truth.sense())) {
    track.filling = true;
    track.filled_until_s = now_s_;
  }
  const Grade known = std::max(track.before, track.grade);
  Grade grade = percept.grade;
  if (grade > known) {
    const double since_s = now_s_ - track.answered_until_s[track.ungraded ? 1 : static_cast<std::size_t>(grade)];
    const auto no_higher = [&](Grade moved) { return moved <= known; };
    if (settle_early_act(track, truth, percept, names) || track.lasting >= grade ||
        since_s <= scenario_.reaction.awareness.alert_s + kTraceClockS) {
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

/// An engine with a meter may act before the rule's meter gets there, which no episode has called for yet.
void ResponseTracker::note_early_act(Track& track, const Truth& sight, const Percept& act,
                                     const FrameSource& names) const {
  const Grade said = act.grade;
  // An act that names no grade stands for the first that the meter reaches.
  const Grade grade = std::max(said, Grade::kSuspicious);
  const auto index = static_cast<std::size_t>(grade);
  const bool is_news = grade > std::max(track.grade, track.lasting) &&
                       now_s_ - track.answered_until_s[index] > scenario_.reaction.awareness.alert_s + kTraceClockS;
  if (!is_news) return;
  for (std::size_t up_to = static_cast<std::size_t>(track.grade) + 1; up_to <= index; ++up_to) {
    std::optional<Episode>& ahead = track.acted_ahead[up_to];
    if (!ahead) ahead = begin_episode(sight, {act.observer, act.target, static_cast<Grade>(up_to)}, names, 0);
  }
  track.ungraded = said == Grade::kNone;
}

/// The target has left the view, and the rule's meter never got there. The act is early if the meter had its chance.
void ResponseTracker::settle_unearned_acts(Track& track) {
  for (std::optional<Episode>& ahead : std::exchange(track.acted_ahead, {})) {
    if (!ahead) continue;
    ahead->lag_s = ahead->start_s - track.filled_until_s;
    if (outcome_of(*ahead, Sense::kSight, scenario_.reaction, kTraceClockS) != Outcome::kEarly) continue;
    reactions_[static_cast<std::size_t>(Sense::kSight)].add(*ahead, Outcome::kEarly);
    return;
  }
}

/// If such an act came before this episode, it is the response, with a lag below 0.
bool ResponseTracker::settle_early_act(Track& track, const Truth& truth, const Percept& percept,
                                       const FrameSource& names) {
  const bool is_first = std::max(track.before, track.grade) == Grade::kNone;
  const Grade needs = track.ungraded && is_first ? Grade::kSuspicious : percept.grade;
  const std::optional<Episode> act = std::exchange(track.acted_ahead[static_cast<std::size_t>(needs)], {});
  if (!act || truth.sense() != Sense::kSight) return false;
  Call call{.episode = begin_episode(truth, percept, names, 0), .gap_s = gap_s_};
  call.episode.lag_s = act->start_s - now_s_;
  reactions_[static_cast<std::size_t>(Sense::kSight)].add(call.episode, outcome_of_response(call));
  return true;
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
  // An act that is too soon for a sound may be the meter's, and then says nothing about hearing.
  const Outcome outcome = outcome_of_response(*call);
  const bool may_be_the_meter = outcome == Outcome::kEarly && call->sense == Sense::kHearing && track.filling;
  reactions_[static_cast<std::size_t>(call->sense)].add(call->episode, may_be_the_meter ? Outcome::kBrief : outcome);
  track.calls.erase(track.calls.begin(), others.begin());
  track.answered = std::max(track.answered, grade);
  track.ungraded = said == Grade::kNone;
  std::fill_n(track.answered_until_s.begin() + 1, static_cast<int>(grade), now_s_);
}

// An episode or an act that is first seen after a gap may have begun at any time in it. Such a reaction is early or
// late only beyond doubt, and is never known to be in time.
Outcome ResponseTracker::outcome_of_response(const Call& call) const {
  const double uncertainty_s = std::max(call.gap_s, gap_s_);
  const Outcome outcome = outcome_of(call.episode, call.sense, scenario_.reaction, kTraceClockS + uncertainty_s);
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
    settle_unearned_acts(track);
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
