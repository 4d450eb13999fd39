#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "core/base/vec3.hpp"
#include "core/model/percept.hpp"

namespace sensebench {

/// A higher state compares greater.
enum class Alertness : std::uint8_t { kPatrolling, kSuspicious, kAlert };

/// A detection meter for each pair, from 0 to 1. Full is alert.
struct MeterRule {
  double near_fill_s = 0.3;  ///< The time to fill for a target at the eye; above 0.
  double far_fill_s = 3;     ///< And for one at the longest range. Between them it is linear in the distance.
  double drain_s = 4;        ///< From full to empty; above 0.
  double suspicious_at = 0.3;
};

struct AwarenessRule {
  double suspicious_s = 1;  ///< How long suspicion lasts after the last percept.
  double escalate_s = 5;    ///< Suspicion that lasts this long without a break becomes alert.
  double alert_s = 2.5;     ///< How long alert lasts after the last percept.
  double least_delay_s = 0.2;
  double most_delay_s = 0.3;
  std::optional<MeterRule> meter;  ///< For sight it takes the place of the delay and of `escalate_s`.

  /// The pause that makes a guard seem human: longer for a far target, and for one among many.
  double delay_s(double distance_m, double longest_range_m, std::size_t targets) const;
  /// How late a look may be for a reaction to come within `latest_s`, after the longest designed delay. A meter has no
  /// such delay, but it adds up the lags of all the looks that fill it, so each gets only a part of the window.
  double spare_s(double latest_s) const { return meter ? latest_s / 4 : latest_s - most_delay_s; }
};

/// One sense of one agent. It stores timestamps rather than countdowns, so it costs nothing on a tick with no percept,
/// and behaves the same at any tick rate.
class SenseAwareness {
 public:
  /// A percept that is over at once, as a sound is.
  void notice(Grade grade, double now_s, const AwarenessRule& rule);
  /// The last percept goes on, as sight does between looks, until release().
  void hold() { held_ = true; }
  /// The present suspicion will not become alert by lasting.
  void stop_escalating() { suspicious_since_s_ = std::numeric_limits<double>::infinity(); }
  /// The held percept, if any, was last good at `until_s`.
  void release(double until_s);

  Alertness state(double now_s, const AwarenessRule& rule) const;
  /// The times at which the state may change with no new percept.
  std::array<double, 3> deadlines_s(const AwarenessRule& rule) const;

 private:
  double last_percept_s_ = -std::numeric_limits<double>::infinity();
  double suspicious_since_s_ = 0;
  bool alerted_ = false;
  bool held_ = false;
};

/// What an agent makes of its percepts.
class Awareness {
 public:
  /// The strongest thing that a sense perceives at one moment.
  struct Stimulus {
    Grade grade = Grade::kNone;
    Vec3 where;
    double delay_s = 0;
  };

  /// The result of a look, which may be nothing. It stands until the next; the look before it stood until `before_s`.
  void see(const Stimulus& stimulus, double now_s, double before_s, const AwarenessRule& rule);
  void hear(const Stimulus& stimulus, double now_s, const AwarenessRule& rule);

  Alertness state(Sense sense, double now_s, const AwarenessRule& rule) const;
  /// The higher of the two senses.
  Alertness state(double now_s, const AwarenessRule& rule) const;
  /// The state that the agent acts on: a rise shows only once its designed delay is over.
  Alertness acting(double now_s, const AwarenessRule& rule) const;
  /// With no new look or sound, acting() stays as it is now until this time.
  double steady_until_s(double now_s, const AwarenessRule& rule) const;
  /// Where the last percept came from; none while patrolling.
  std::optional<Vec3> last_known(double now_s, const AwarenessRule& rule) const;
  /// The same, however long ago it was.
  Vec3 last_percept_at() const { return last_known_; }

 private:
  void notice(Sense sense, const Stimulus& stimulus, double now_s, const AwarenessRule& rule);

  std::array<SenseAwareness, 2> senses_;
  std::array<double, 2> acts_from_s_{};  ///< When it may act as suspicious, and as alert.
  Vec3 last_known_;
};

}  // namespace sensebench
