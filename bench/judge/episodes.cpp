#include "bench/judge/episodes.hpp"

#include <algorithm>
#include <utility>

namespace sensebench {
namespace {

/// The window's bounds are inclusive, and 0.1 + 0.3 is not 0.4 in binary.
constexpr double kWindowSlackS = 1e-9;

constexpr std::size_t slot_of(Grade grade) { return grade == Grade::kAlert ? 1 : 0; }

}  // namespace

double designed_delay_s(const Truth& truth, const Percept& percept, const Scenario& scenario, std::size_t thread) {
  if (scenario.reaction.is_metered(truth.sense())) return 0;
  const reference::Pair pair = *truth.pair(percept.observer, percept.target);
  const std::size_t targets =
      std::ranges::equal_range(truth.percepts(), percept.observer, {}, &Percept::observer).size();
  double distance_m = 0;
  float longest_m = 0;
  if (truth.sense() == Sense::kSight) {
    const reference::Sight& sight = truth.reference().sight();
    distance_m = distance(pair.observer.eye, sight.aim_points(pair).front());
    longest_m = std::ranges::max(sight.rule(pair).zones, {}, &Zone::range_m).range_m;
  } else {
    const float loudest_m = std::max(truth.sound_range_m(*pair.target.agent), scenario.noises.loudest_m());
    longest_m = truth.reference().hearing(thread).rule(pair).range_m(loudest_m);
    distance_m = truth.reference().hearing(thread).travel(pair, widen(longest_m) + 1).distance_m;
  }
  return scenario.reaction.awareness.delay_s(distance_m, widen(longest_m), targets);
}

Episode begin_episode(const Truth& truth, const Percept& percept, const FrameSource& names, double delay_s) {
  return {.tick = truth.frame().tick,
          .start_s = truth.frame().time_s,
          .observer = names.name_of(percept.observer),
          .target = names.name_of(percept.target),
          .observer_at = truth.observer(percept.observer)->feet,
          .target_at = truth.target(percept.target)->feet,
          .grade = percept.grade,
          .delay_s = delay_s};
}

double earliest_reaction_s(Sense sense, const ReactionBudget& budget) {
  // A meter is itself the pause before a reaction. An engine's may run ahead of the rule's, by the window's width.
  return budget.is_metered(sense) ? budget.earliest_s - budget.latest_s : budget.earliest_s;
}

Outcome outcome_of(const Episode& episode, Sense sense, const ReactionBudget& budget, double slack_s) {
  if (episode.reaction_s() < earliest_reaction_s(sense, budget) - slack_s) return Outcome::kEarly;
  return episode.reaction_s() > budget.latest_s + slack_s ? Outcome::kLate : Outcome::kInTime;
}

double EpisodeTracker::memory_s() const { return scenario_.reaction.awareness.alert_s + kWindowSlackS; }

std::vector<EpisodeTracker::Track*> EpisodeTracker::line_up_tracks(const Truth& truth) {
  const double now_s = truth.frame().time_s;
  std::vector<Track> before = std::exchange(tracks_, {});
  tracks_.reserve(before.size() + truth.percepts().size());
  const auto end_track = [&](Track& track) {
    if (track.grade != Grade::kNone) fall_to(track, Grade::kNone, now_s);
    if (now_s - track.reported_until_s[0] <= memory_s()) tracks_.push_back(std::move(track));
  };

  std::vector<Track*> perceived;
  auto old = before.begin();
  for (const Percept& percept : truth.percepts()) {
    const std::uint64_t key = pair_key(percept);
    while (old != before.end() && old->key < key) end_track(*old++);
    Track& track = tracks_.emplace_back(old != before.end() && old->key == key ? std::move(*old++) : Track{key});
    const std::array generations{truth.observer(percept.observer)->generation,
                                 truth.target(percept.target)->generation};
    if (track.generations != generations) {
      fall_to(track, Grade::kNone, now_s);
      track = {key, generations};
    }
    perceived.push_back(&track);
  }
  std::for_each(old, before.end(), end_track);
  return perceived;
}

void EpisodeTracker::follow(const Truth& truth, const Answers& answers, std::span<const Percept> reports,
                            const FrameSource& names) {
  const Frame& frame = truth.frame();
  const std::vector<Track*> tracks = line_up_tracks(truth);
  std::vector<Onset> onsets;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Percept& percept = truth.percepts()[i];
    Track& track = *tracks[i];
    if (percept.grade < track.grade) fall_to(track, percept.grade, frame.time_s);
    if (percept.grade == track.grade) continue;
    if (frame.time_s - track.reported_until_s[slot_of(percept.grade)] <= memory_s()) {
      track.grade = percept.grade;
      track.reported[0] = track.reported[slot_of(percept.grade)] = true;
    } else {
      onsets.push_back({percept, &track});
    }
  }

  truth.reference().workers().parallel_for(
      onsets.size(), [&](std::size_t i, std::size_t thread) { examine(onsets[i], truth, thread); });
  for (const auto& [percept, track, borderline, delay_s] : onsets) {
    if (borderline) continue;
    const Episode episode = begin_episode(truth, percept, names, delay_s);
    track->waiting.push_back({.episode = episode, .is_rise = track->grade != Grade::kNone});
    track->grade = percept.grade;
  }

  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Percept& percept = truth.percepts()[i];
    check_reports(*tracks[i], percept, truth, reports, answers.looked(percept.observer));
  }
}

void EpisodeTracker::examine(Onset& onset, const Truth& truth, std::size_t thread) const {
  const Percept& percept = onset.percept;
  const reference::Pair pair = *truth.pair(percept.observer, percept.target);
  onset.borderline = truth.after_some_move(pair, [&](Grade moved) { return moved <= onset.track->grade; }, thread);
  if (!onset.borderline) onset.delay_s = designed_delay_s(truth, percept, scenario_, thread);
}

void EpisodeTracker::check_reports(Track& track, const Percept& percept, const Truth& truth,
                                   std::span<const Percept> reports, bool looked) {
  const double now_s = truth.frame().time_s;
  const std::optional<Grade> said =
      track.waiting.empty() ? std::nullopt : find_grade(reports, percept.observer, percept.target);
  const Grade reported = said ? highest_meant_by(*said) : Grade::kNone;
  std::erase_if(track.waiting, [&](Waiting& waiting) {
    Episode& episode = waiting.episode;
    if (reported >= std::min(episode.grade, percept.grade)) {
      episode.lag_s = now_s - episode.start_s;
      reactions_.add(episode, outcome_of(episode, sense_, scenario_.reaction, kWindowSlackS));
      track.reported[0] = track.reported[slot_of(std::min(episode.grade, percept.grade))] = true;
      return true;
    }
    // A first look that falls on a borderline tick may rightly see nothing, so the clock starts again from there.
    if (looked && !std::exchange(waiting.looked_at, true) && episode.start_s < now_s &&
        truth.borderline(*truth.pair(percept.observer, percept.target), reported, 0)) {
      track.grade = waiting.is_rise ? Grade::kSuspicious : Grade::kNone;
      reactions_.add(episode, Outcome::kBrief);
      return true;
    }
    return false;
  });
  for (std::size_t slot = 0; slot < track.reported.size(); ++slot) {
    if (track.reported[slot]) track.reported_until_s[slot] = now_s;
  }
}

void EpisodeTracker::fall_to(Track& track, Grade grade, double now_s) {
  track.grade = grade;
  track.reported = {track.reported[0] && grade != Grade::kNone, false};
  std::erase_if(track.waiting, [&](Waiting& waiting) {
    if (grade != Grade::kNone && !waiting.is_rise) return false;
    waiting.episode.lag_s = now_s - waiting.episode.start_s;
    const bool counts =
        sense_ == Sense::kHearing || waiting.episode.lag_s > scenario_.reaction.latest_s + kWindowSlackS;
    reactions_.add(waiting.episode, counts ? Outcome::kUnnoticed : Outcome::kBrief);
    return true;
  });
}

Reactions EpisodeTracker::finish(double end_s) {
  for (Track& track : tracks_) fall_to(track, Grade::kNone, end_s);
  tracks_.clear();
  return reactions_;
}

}  // namespace sensebench
