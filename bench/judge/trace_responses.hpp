#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "bench/frames/frame_source.hpp"
#include "bench/judge/reactions.hpp"
#include "bench/judge/truth.hpp"
#include "bench/scenario/scenario.hpp"

namespace sensebench {

/// Times an engine's responses from the episodes that called for them. Unlike a strategy's percept, a response may come
/// when its episode is over, as any to a sound does, and it may be listed once or for as long as it lasts.
///
/// The senses share their episodes, as an agent that acts on what it heard has no more to do when it also sees. An
/// episode counts for the sense that began it.
class ResponseTracker {
 public:
  /// With `measured` the responses are acts. Without, they are late percepts, and the designed delay is added.
  ResponseTracker(const Scenario& scenario, bool measured);

  /// The truths are of one frame. `responses` are sorted, and a grade of none stands for either.
  void follow(std::span<const Truth> truths, std::span<const Percept> responses, const FrameSource& names);
  /// By Sense. `end_s` is when the next frame would have come.
  std::array<Reactions, 2> finish(double end_s);

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  /// An episode with no response yet.
  struct Call {
    Episode episode;
    Sense sense = Sense::kSight;
    bool is_rise = false;
    Grade needs = Grade::kNone;  ///< The least response that will do.
    double last_s = 0;           ///< Its last frame so far.
    bool over = false;
    double gap_s = 0;  ///< Before its first frame.
  };
  struct Track {
    Grade before = Grade::kNone;    ///< By the rule, on the last frame.
    Grade grade = Grade::kNone;     ///< And on this one.
    Grade answered = Grade::kNone;  ///< The grade up to which the present episode has had its response.
    Grade lasting = Grade::kNone;   ///< That response, while it is still listed.
    bool ungraded = false;          ///< It named no grade, so it stands for a later rise too.
    std::array<double, 3> answered_until_s{kNever, kNever, kNever};  ///< By Grade.
    std::vector<Call> calls;
    bool filling = false;  ///< Its meter is, on this frame.
    double filled_until_s = 0;
    std::array<std::optional<Episode>, 3> acted_ahead;  ///< By Grade: an act while its meter was short of that.
  };

  void perceive(const Truth& truth, const Percept& percept, const FrameSource& names);
  bool settle_early_act(Track& track, const Truth& truth, const Percept& percept, const FrameSource& names);
  void note_early_act(Track& track, const Truth& sight, const Percept& act, const FrameSource& names) const;
  void settle_unearned_acts(Track& track);
  void age_calls(Track& track);
  void respond(Track& track, Grade said);
  Outcome outcome_of_response(const Call& call) const;
  bool demands_response(const Call& call) const;
  void give_up(const Call& call);

  const Scenario& scenario_;
  double patience_s_;  ///< How long after an episode's end a response may still be to it.
  double now_s_ = 0;
  double gap_s_ = 0;  ///< The step to this frame, if it is a gap and the responses are acts.
  std::unordered_map<std::uint64_t, Track> tracks_;  ///< By pair_key().
  std::array<Reactions, 2> reactions_;
};

}  // namespace sensebench
