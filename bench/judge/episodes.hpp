#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/judge/answers.hpp"
#include "bench/judge/reactions.hpp"
#include "bench/judge/truth.hpp"
#include "bench/scenario/scenario.hpp"

namespace sensebench {

/// For an episode that one of the truth's percepts begins. `thread` is the caller's number in the reference's workers.
double designed_delay_s(const Truth& truth, const Percept& percept, const Scenario& scenario, std::size_t thread);
Episode begin_episode(const Truth& truth, const Percept& percept, const FrameSource& names, double delay_s);
/// Where the window opens, from the start of an episode.
double earliest_reaction_s(Sense sense, const ReactionBudget& budget);
/// Of an episode that was reported, with times that are exact to `slack_s`.
Outcome outcome_of(const Episode& episode, Sense sense, const ReactionBudget& budget, double slack_s);

/// Follows one sensor's episodes from tick to tick, and times its reaction to each.
class EpisodeTracker {
 public:
  EpisodeTracker(const Scenario& scenario, Sense sense) : scenario_(scenario), sense_(sense) {}

  /// `reports` are the answers' percepts, or their meters' grades.
  void follow(const Truth& truth, const Answers& answers, std::span<const Percept> reports, const FrameSource& names);
  /// Ends what is still going on as of `end_s`, the time at which the next tick would have come.
  Reactions finish(double end_s);

 private:
  struct Waiting {
    Episode episode;
    bool is_rise = false;  ///< It lasts only while the pair is at alert.
    bool looked_at = false;
  };
  /// One pair, from its first percept by the rule until it is forgotten. The arrays are for suspicious and alert.
  struct Track {
    std::uint64_t key = 0;
    std::array<std::uint32_t, 2> generations{};
    Grade grade = Grade::kNone;  ///< On the last tick, unless a rise to it was borderline.
    std::array<bool, 2> reported{};
    std::array<double, 2> reported_until_s{-std::numeric_limits<double>::infinity(),
                                           -std::numeric_limits<double>::infinity()};
    std::vector<Waiting> waiting;
  };
  /// A percept above its track's grade, which starts an episode unless it is borderline.
  struct Onset {
    Percept percept;
    Track* track = nullptr;
    bool borderline = false;
    double delay_s = 0;
  };

  /// Ends the tracks that the rule no longer perceives, and returns a track for each of its percepts.
  std::vector<Track*> line_up_tracks(const Truth& truth);
  double memory_s() const;
  void examine(Onset& onset, const Truth& truth, std::size_t thread) const;
  void check_reports(Track& track, const Percept& percept, const Truth& truth, std::span<const Percept> reports,
                     bool looked);
  void fall_to(Track& track, Grade grade, double now_s);

  const Scenario& scenario_;
  Sense sense_;
  std::vector<Track> tracks_;  ///< In order of pair_key(), as the truth's percepts are.
  Reactions reactions_;
};

}  // namespace sensebench
