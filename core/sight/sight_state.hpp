#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/model/strategy.hpp"
#include "core/model/world.hpp"
#include "core/sight/view.hpp"

namespace sensebench {

/// A target, prepared for one kind of observer.
struct SightTarget {
  Vec3 centre;            ///< Its first aim point.
  float reach_m = 0;      ///< An eye further than this from the centre, in plan, has no aim point in range.
  float range_scale = 1;  ///< Multiplies every zone's range; below 1 for a dimly lit target.
  AgentId id = 0;
  std::uint32_t agent = 0;  ///< Into Frame::targets.
};

/// What the observers of one kind share on a tick: their zones, their blockers, and the aim points of the targets on
/// their layers.
class SightState {
 public:
  SightState(const World& world, KindId kind, SightRule rule);

  void update(const Frame& frame);

  const SightRule& rule() const { return rule_; }
  const View& view() const { return view_; }
  const RayScene& rays() const { return *rays_; }
  std::span<const SightTarget> targets() const { return targets_; }
  std::span<const Vec3> aim_points(std::size_t target) const {
    return std::span(points_).subspan(target * rule_.aim_points.size(), rule_.aim_points.size());
  }
  /// No aim point is further than this from its target's centre.
  float spread_m() const { return spread_m_; }

  /// The rule for one pair: the zones first, then a ray to each aim point that could still matter.
  Grade look(const Agent& observer, std::size_t target, OpenDoors doors, Work& work) const {
    return look_with(observer, target, [&](Vec3 point) { return rays_->blocked({observer.eye, point}, doors); }, work);
  }

  /// The same with another engine's rays: `blocked(point)` answers for the segment from the eye.
  template <typename Blocked>
  Grade look_with(const Agent& observer, std::size_t target, const Blocked& blocked, Work& work) const {
    if (targets_[target].id == observer.id) return Grade::kNone;
    std::uint32_t seen = 0;
    Grade best = Grade::kNone;
    for (const Vec3 point : aim_points(target)) {
      const Grade grade = view_.grade(observer, point, targets_[target].range_scale);
      if (grade == Grade::kNone || (seen >= rule_.min_points && grade <= best)) continue;
      ++work.rays;
      if (blocked(point)) continue;
      ++seen;
      best = std::max(best, grade);
    }
    return seen >= rule_.min_points ? best : Grade::kNone;
  }

  std::size_t memory_bytes() const;

 private:
  const World* world_;
  SightRule rule_;
  View view_;
  const RayScene* rays_;
  std::vector<SightTarget> targets_;
  std::vector<Vec3> points_;
  float spread_m_ = 0;
};

/// A SightState for each kind of a rule.
class SightStates {
 public:
  /// With `aim_points`, every kind looks at those, and at any one of them, in place of the rule's.
  explicit SightStates(const World& world, std::span<const Vec3> aim_points = {});

  /// Updates the states of the kinds that have an observer in the frame.
  void update(const Frame& frame);
  /// The same for one kind, for a caller that finds out for itself which are present.
  void update(const Frame& frame, KindId kind) { states_[kind].update(frame); }

  std::span<const KindId> kinds_present() const { return present_; }
  const SightState& operator[](KindId kind) const { return states_[kind]; }
  std::size_t size() const { return states_.size(); }
  std::size_t memory_bytes() const;

 private:
  std::vector<SightState> states_;
  std::vector<KindId> observing_;  ///< The kinds that are not blind.
  std::vector<KindId> present_;
};

}  // namespace sensebench
