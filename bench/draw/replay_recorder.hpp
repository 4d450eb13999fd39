#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/draw/pair_event.hpp"
#include "bench/draw/replay_scenery.hpp"
#include "bench/judge/answers.hpp"
#include "bench/reference/reference.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/trace/believed_position.hpp"

namespace sensebench {

/// Records the replay of one event, as the frames about it go by.
class ReplayRecorder {
 public:
  /// One frame, and what is known in it of the event's pair.
  struct Moment {
    const Frame& frame;
    const FrameSource& names;
    const Agent* observer = nullptr;  ///< Null while it is not in the frame, and so is the target.
    const Agent* target = nullptr;
    const Answers* answers = nullptr;  ///< Null for a trace that lists only its acts.
    std::span<const Percept> last_look;
    std::span<const BelievedPosition> beliefs;
    const Answers* acts = nullptr;  ///< Null unless a trace lists them.
  };

  /// It keeps a reference to the event, both of whose agents must have places.
  ReplayRecorder(const PairEvent& event, const ReactionBudget& budget);

  const PairEvent& event() const { return *event_; }
  bool wants(const Frame& frame) const;
  bool is_over(const Frame& frame) const { return frame.tick > event_->tick && !wants(frame); }
  void add(const Moment& moment, reference::Reference& reference);

  /// None unless the event's own frame was added.
  std::optional<PairReplay> finish(const World& world) &&;

 private:
  /// What the rule makes of the pair in one frame.
  struct Ruling {
    std::optional<reference::Pair> pair;
    Grade grade = Grade::kNone;
    float sound_range_m = 0;
    reference::Travel travel;
  };

  Ruling rule_on(const Moment& moment, reference::Reference& reference) const;
  bool keeps_frame(const Frame& frame, const std::string& state);
  void add_pair(const Moment& moment, const Ruling& ruling, reference::Reference& reference);
  void add_sight(const Moment& moment, const reference::Pair& pair, const reference::Sight& sight, const Level& level);
  void add_hearing(const Moment& moment, const Ruling& ruling, const reference::Pair& pair, reference::Hearing& hearing,
                   const Level& level);
  void add_ray(std::size_t index, const Moment& moment, const reference::Pair& pair, Vec3d to,
               std::span<const reference::Obstacle> obstacles, double share, const Level& level);
  std::size_t frame_index() const { return replay_.ticks.size() - 1; }

  const PairEvent* event_;
  Sense sense_;
  double from_s_;
  double to_s_;

  std::string latest_state_;
  std::size_t extra_frames_ = 0;                          ///< Those that were kept only for a change of state.
  double due_s_ = std::numeric_limits<double>::lowest();  ///< When the next frame is kept in any case.
  bool has_looked_ = false;                               ///< Since the last frame that was kept.
  bool rule_saw_ = false;                                 ///< In the frame before.

  PairReplay replay_;
  TrackWriter observer_;
  TrackWriter target_;
  TrackWriter belief_{"belief", ""};
  TrackWriter noise_{"noise", ""};
  TrackWriter way_{"way", ""};
  std::vector<TrackWriter> rays_;
  ReplayScenery scenery_;
  PlanEdge line_;  ///< Between the feet of the pair, where each last was.
  Box3 ground_;
  std::optional<KindId> kind_;  ///< The observer's in the marked frame, and so are the heights.
  CutHeights heights_;
};

}  // namespace sensebench
