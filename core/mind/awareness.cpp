#include "core/mind/awareness.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/branchless.hpp"

namespace sensebench {
namespace {

/// A timer that ends on a tick is still running on it, whatever the rounding of the two times.
constexpr double kTimerSlackS = 1e-9;

}  // namespace

double AwarenessRule::delay_s(double distance_m, double longest_range_m, std::size_t targets) const {
  // log2(n) / 3 for n up to 8, as a table: the C library's logarithm is not the same everywhere.
  constexpr std::array kChoice{
      0.0, 0.0, 1.0 / 3, 0.5283208335737187, 2.0 / 3, 0.7739760316291208, 0.861654166907052, 0.9357849740192014, 1.0};
  const double far = longest_range_m > 0 ? std::min(distance_m / longest_range_m, 1.0) : 0;
  return least_delay_s + (most_delay_s - least_delay_s) * (far + kChoice[std::min(targets, kChoice.size() - 1)]) / 2;
}

void SenseAwareness::notice(Grade grade, double now_s, const AwarenessRule& rule) {
  if (grade == Grade::kNone) return;
  const Alertness was = state(now_s, rule);
  if (was == Alertness::kPatrolling) suspicious_since_s_ = now_s;
  alerted_ = grade == Grade::kAlert || was == Alertness::kAlert;
  last_percept_s_ = now_s;
}

void SenseAwareness::release(double until_s) {
  if (held_) last_percept_s_ = std::max(last_percept_s_, until_s);
  held_ = false;
}

Alertness SenseAwareness::state(double now_s, const AwarenessRule& rule) const {
  const double last_s = held_ ? now_s : last_percept_s_;
  const double suspicious_until_s = last_s + rule.suspicious_s + kTimerSlackS;
  const bool escalated = suspicious_since_s_ + rule.escalate_s <= std::min(now_s + kTimerSlackS, suspicious_until_s);
  if (alerted_ || escalated) {
    return now_s <= last_s + rule.alert_s + kTimerSlackS ? Alertness::kAlert : Alertness::kPatrolling;
  }
  return now_s <= suspicious_until_s ? Alertness::kSuspicious : Alertness::kPatrolling;
}

std::array<double, 3> SenseAwareness::deadlines_s(const AwarenessRule& rule) const {
  const double last_s = held_ ? std::numeric_limits<double>::infinity() : last_percept_s_;
  const double alert_until_s = last_s + rule.alert_s;
  if (alerted_) return {alert_until_s, alert_until_s, alert_until_s};
  return {suspicious_since_s_ + rule.escalate_s, last_s + rule.suspicious_s, alert_until_s};
}

void Awareness::see(const Stimulus& stimulus, double now_s, double before_s, const AwarenessRule& rule) {
  SenseAwareness& sight = senses_[static_cast<std::size_t>(Sense::kSight)];
  if (stimulus.grade == Grade::kNone) {
    sight.release(before_s);
    return;
  }
  notice(Sense::kSight, stimulus, now_s, rule);
  sight.hold();
  if (rule.meter) sight.stop_escalating();
}

void Awareness::hear(const Stimulus& stimulus, double now_s, const AwarenessRule& rule) {
  if (stimulus.grade != Grade::kNone) notice(Sense::kHearing, stimulus, now_s, rule);
}

void Awareness::notice(Sense sense, const Stimulus& stimulus, double now_s, const AwarenessRule& rule) {
  const Alertness was = state(now_s, rule);
  senses_[static_cast<std::size_t>(sense)].notice(stimulus.grade, now_s, rule);
  last_known_ = stimulus.where;
  if (was == Alertness::kPatrolling) acts_from_s_[0] = now_s + stimulus.delay_s;
  if (was != Alertness::kAlert && stimulus.grade == Grade::kAlert) acts_from_s_[1] = now_s + stimulus.delay_s;
}

Alertness Awareness::state(Sense sense, double now_s, const AwarenessRule& rule) const {
  return senses_[static_cast<std::size_t>(sense)].state(now_s, rule);
}

Alertness Awareness::state(double now_s, const AwarenessRule& rule) const {
  return std::max(state(Sense::kSight, now_s, rule), state(Sense::kHearing, now_s, rule));
}

Alertness Awareness::acting(double now_s, const AwarenessRule& rule) const {
  const Alertness known = state(now_s, rule);
  if (known == Alertness::kAlert && now_s + kTimerSlackS >= acts_from_s_[1]) return Alertness::kAlert;
  return now_s + kTimerSlackS >= acts_from_s_[0] ? std::min(known, Alertness::kSuspicious) : Alertness::kPatrolling;
}

double Awareness::steady_until_s(double now_s, const AwarenessRule& rule) const {
  double until_s = std::numeric_limits<double>::infinity();
  const auto note = [&](double deadline_s) {
    until_s = min_if(until_s, deadline_s, deadline_s + 2 * kTimerSlackS >= now_s);
  };
  std::ranges::for_each(acts_from_s_, note);
  for (const SenseAwareness& sense : senses_) std::ranges::for_each(sense.deadlines_s(rule), note);
  return until_s - 2 * kTimerSlackS;
}

std::optional<Vec3> Awareness::last_known(double now_s, const AwarenessRule& rule) const {
  return state(now_s, rule) == Alertness::kPatrolling ? std::nullopt : std::optional(last_known_);
}

}  // namespace sensebench
