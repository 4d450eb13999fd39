#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/model/strategy.hpp"
#include "core/model/world.hpp"
#include "core/sight/moving_occluders.hpp"
#include "core/sight/view.hpp"

namespace sensebench {

Vec3 place_aim_point(const Agent& target, const AimPoint& aim);

/// What a target's light leaves of every range.
constexpr float light_scale(float dark_factor, const Agent& target) {
  return 1 - (1 - dark_factor) * (1 - target.light);
}

/// A target, prepared for one kind of observer.
struct SightTarget {
  Vec3 centre;            ///< Its first aim point.
  float reach_m = 0;      ///< An eye further than this from the centre, in plan, has no aim point in range.
  float range_scale = 1;  ///< Multiplies every zone's range; below 1 for a dimly lit target.
  AgentId id = 0;
  std::uint32_t agent = 0;  ///< Into Frame::targets.
};

/// What the observers of one kind share on a tick: their zones, what can stand in their way, and the aim points of the
/// targets on their layers.
class SightState {
 public:
  /// It keeps a reference to `occluders`, which the caller updates.
  SightState(const World& world, KindId kind, SightRule rule, const MovingOccluders& occluders);

  void update(const Frame& frame);

  const SightRule& rule() const { return rule_; }
  const View& view() const { return view_; }
  const RayScene& rays() const { return *rays_; }
  std::span<const SightTarget> targets() const { return targets_; }
  /// Null unless a target on this kind's layers has this id.
  const SightTarget* find(AgentId id) const {
    const std::uint32_t index = index_by_id_[id];
    return index < targets_.size() && targets_[index].id == id ? &targets_[index] : nullptr;
  }
  std::size_t index_of(const SightTarget& target) const { return static_cast<std::size_t>(&target - targets_.data()); }
  std::span<const Vec3> aim_points(std::size_t target) const {
    return std::span(points_).subspan(target * rule_.aim_points.size(), rule_.aim_points.size());
  }
  /// No aim point is further than this from its target's centre.
  float spread_m() const { return spread_m_; }

  const MovingOccluders& occluders() const { return *occluders_; }
  /// Whether some wall shortens sight without stopping it.
  bool is_dimmed() const { return translucent_->best_share() > 0; }
  /// Whether there is more to a line of sight than rays(): a blocker, a body or a translucent wall.
  bool has_clutter() const { return occluders_->size() > 0 || is_dimmed(); }
  /// The share of a range that those leave along a segment from the observer's eye.
  float share_past_clutter(const Segment& segment, AgentId observer, AgentId target, OpenDoors doors) const {
    if (occluders_->hide(segment, observer, target)) return 0;
    return is_dimmed() ? translucent_->share(segment, doors) : 1;
  }
  /// The grade of an aim point that only translucent walls stand before.
  Grade dimmed_grade(const Agent& observer, const SightTarget& target, Vec3 point, OpenDoors doors) const {
    return view_.grade(observer, point, target.range_scale, translucent_->share({observer.eye, point}, doors));
  }
  /// The most that an aim point with this grade in `view` can come to. A wall may pass it on to a later zone.
  Grade best_case(const View& view, Grade grade) const { return regrades_ && view.rises() ? Grade::kAlert : grade; }

  /// The rule for one pair: the zones first, then a ray to each aim point that could still matter. With `kept`, the
  /// observer saw the target at its last look.
  Grade look(const Agent& observer, std::size_t target, OpenDoors doors, Work& work, bool kept = false) const {
    const auto blocked = [&](Vec3 point) { return rays_->blocked({observer.eye, point}, doors); };
    return look_with(observer, target, doors, blocked, work, kept);
  }

  /// The same with another engine's rays: `blocked(point)` answers for the segment from the eye.
  template <typename Blocked>
  Grade look_with(const Agent& observer, std::size_t index, OpenDoors doors, const Blocked& blocked, Work& work,
                  bool kept = false) const {
    const SightTarget& target = targets_[index];
    if (target.id == observer.id) return Grade::kNone;
    const View& view = kept ? kept_view_ : view_;
    std::uint32_t seen = 0;
    Grade best = Grade::kNone;
    for (const Vec3 point : aim_points(index)) {
      Grade grade = view.grade(observer, point, target.range_scale);
      if (grade == Grade::kNone || (seen >= rule_.min_points && best_case(view, grade) <= best)) continue;
      ++work.rays;
      float share = blocked(point) ? 0 : 1;
      if (share == 0 && !regrades_) continue;
      if (share == 1 && has_clutter()) share = share_past_clutter({observer.eye, point}, observer.id, target.id, doors);
      if (share < 1) grade = view.grade(observer, point, target.range_scale, share);
      if (grade == Grade::kNone) continue;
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
  View kept_view_;  ///< The zones, and then each again with its lose-sight bounds.
  const RayScene* rays_;
  const WallCounter* translucent_;
  bool regrades_;
  const MovingOccluders* occluders_;
  std::vector<SightTarget> targets_;
  std::vector<std::uint32_t> index_by_id_;  ///< Into `targets_`; stale entries are never cleared.
  std::vector<Vec3> points_;
  float spread_m_ = 0;
};

/// A SightState for each kind of a rule. Kinds that the same bodies block share their MovingOccluders.
class SightStates {
 public:
  /// With `aim_points`, every kind looks at those, and at any one of them, in place of the rule's.
  explicit SightStates(const World& world, std::span<const AimPoint> aim_points = {});
  SightStates(const SightStates&) = delete;
  SightStates& operator=(const SightStates&) = delete;

  /// Begins a tick, and updates the states of the kinds that have an observer in the frame.
  void update(const Frame& frame);
  /// The same in steps, for a caller that finds out for itself which kinds are present.
  void begin_tick();
  /// Returns false, and does nothing, if the kind has been updated on this tick.
  bool update(const Frame& frame, KindId kind);

  /// Those that have been updated on this tick, in that order.
  std::span<const KindId> kinds_present() const { return present_; }
  const SightState& operator[](KindId kind) const { return states_[kind]; }
  std::size_t size() const { return states_.size(); }
  std::size_t memory_bytes() const;

 private:
  std::map<LayerMask, MovingOccluders> occluders_;  ///< By SightRule::bodies.
  std::vector<SightState> states_;
  std::vector<KindId> observing_;  ///< The kinds that are not blind.
  std::vector<KindId> present_;
};

}  // namespace sensebench
