#pragma once

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "bench/judge/causes.hpp"
#include "bench/judge/sensed_places.hpp"
#include "bench/trace/believed_position.hpp"

namespace sensebench {

struct JudgedBelief {
  BelievedPosition belief;
  std::optional<Cause> fault;
  std::optional<AgentId> target;  ///< With a fault: the nearest to the position, if the frame has any.
};

/// Holds believed positions against the places where their observers sensed a target. What an observer sensed is what
/// its own sensor reported, so that a fault of the sensor is not counted again here.
class BeliefJudge {
 public:
  /// A report may be of where its target was up to `lag_s` before.
  BeliefJudge(reference::Reference& reference, double lag_s) : reference_(reference), lag_s_(lag_s) {}

  /// Call it before judge(), for each sense that has a sensor. For another, the rule stands in.
  void report(Sense sense, std::span<const Percept> percepts);
  /// Frames come in order. A belief that may date from before the first one is left out.
  std::vector<JudgedBelief> judge(const Frame& frame, std::span<const BelievedPosition> beliefs);

 private:
  struct Step {
    double time_s = 0;
    TargetPlace place;
  };
  /// The last `lag_s` of a target or a sound.
  struct Trail {
    std::deque<Step> steps;
    std::optional<double> sensed_s;  ///< When anyone last sensed it.
    AgentId sensed_by = 0;
  };
  /// A belief keeps its verdict for as long as it does not move.
  struct Held {
    Vec3 at;
    std::optional<Cause> fault;
    bool predates_trace = false;
  };

  void extend_trails(const Frame& frame);
  std::vector<Percept> take_sensed(const Frame& frame);
  void remember(const std::vector<Percept>& sensed, double now_s);
  std::optional<Cause> fault_of(const Agent& observer, Vec3 at, const Frame& frame) const;

  reference::Reference& reference_;
  double lag_s_;
  std::array<std::optional<std::vector<Percept>>, 2> reported_;  ///< By Sense.
  std::vector<Percept> seen_by_rule_;                            ///< In the last frame, if sight has no sensor.
  std::vector<Percept> sensed_before_;                           ///< In the last frame; sorted.
  AgentIndex observers_;
  std::unordered_map<AgentId, Trail> trails_;
  SensedPlaces places_;
  std::unordered_map<AgentId, Held> held_;  ///< By observer, from the last frame.
};

}  // namespace sensebench
