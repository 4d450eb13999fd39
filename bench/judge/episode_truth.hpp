#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "bench/judge/answers.hpp"
#include "bench/judge/truth.hpp"
#include "bench/scenario/scenario.hpp"
#include "core/mind/meters.hpp"

namespace sensebench {

/// The truth from which one sensor's reactions to sight are timed. It is the rule's own, but for two things.
///
/// The lose-sight bounds hold a pair only once the sensor has had its chance to gain it. A target that steps into a
/// zone and out again between two looks is then a brief episode, and not one that lasts for as long as it lingers. In
/// the same way, a trace that keeps listing a pair may have had no look during a break that is shorter than its lag.
///
/// With a detection meter, a pair has the grade of its meter, and so do the sensor's answers.
class EpisodeTruth {
 public:
  /// `lag_s` is as for Sensor::lag_s().
  EpisodeTruth(const Rule& rule, const ReactionBudget& budget, std::optional<double> lag_s);

  /// Call each of these once a tick. `acts` are the reactions that a trace lists.
  Truth follow(const Truth& truth, const Answers& answers, std::span<const Percept> acts);
  std::span<const Percept> reports(const Frame& frame, const Answers& answers);

 private:
  /// A pair that the rule sees.
  struct Sighting {
    Percept percept;
    double since_s = 0;  ///< It has been in view from this time on, and was last in view at the next.
    double until_s = 0;
    bool could_be_gained = false;
  };

  Truth keep_what_could_be_gained(const Truth& truth, const Answers& answers, std::span<const Percept> acts);
  bool has_had_chance(const Sighting& sighting, const Truth& in_view, const Answers& answers,
                      std::span<const Percept> acts) const;

  bool keeps_;
  std::optional<double> lag_s_;
  std::map<std::uint64_t, Sighting> sightings_;  ///< By pair_key().
  std::optional<Meters> rule_meters_;
  std::optional<Meters> sensor_meters_;
  std::vector<Percept> metered_;
};

}  // namespace sensebench
