#include "core/mind/meters.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/sight/sight_state.hpp"

namespace sensebench {

Meters::Meters(const Rule& rule, const MeterRule& meter) : rule_(meter) {
  for (const Kind& kind : rule.kinds) {
    Reach& reach = reaches_.emplace_back(Reach{kind.sight.aim_points.front(), 0, kind.sight.dark_factor});
    for (const Zone& zone : kind.sight.zones) reach.longest_m = std::max(reach.longest_m, zone.range_m);
  }
}

std::span<const Percept> Meters::follow(const Frame& frame, std::span<const std::uint32_t> looked,
                                        std::span<const Percept> percepts) {
  const double step_s = frame.time_s - std::exchange(now_s_, frame.time_s);
  observers_.update(frame.observers, frame.id_limit);
  targets_.update(frame.targets, frame.id_limit);
  has_looked_.assign(frame.id_limit, 0);
  for (const std::uint32_t index : looked) has_looked_[frame.observers[index].id] = 1;
  seen_.clear();
  for (const Percept& percept : percepts) seen_.push_back(pair_key(percept));
  std::ranges::sort(seen_);

  std::swap(before_, meters_);
  meters_.clear();
  grades_.clear();
  auto old = before_.begin();
  for (const std::uint64_t key : seen_) {
    while (old != before_.end() && old->key < key) advance(*old++, false, step_s);
    advance(old != before_.end() && old->key == key ? *old++ : Meter{key}, true, step_s);
  }
  while (old != before_.end()) advance(*old++, false, step_s);
  return grades_;
}

void Meters::advance(Meter meter, bool just_seen, double step_s) {
  const Agent* observer = observers_.find(static_cast<AgentId>(meter.key >> 32U));
  const Agent* target = targets_.find(static_cast<AgentId>(meter.key));
  const bool present = observer != nullptr && target != nullptr;
  if (present && meter.generations != std::array{observer->generation, target->generation})
    meter = {meter.key, {observer->generation, target->generation}};

  // The last tick's pace holds for the whole step, so a meter fills in the same time at any tick rate.
  meter.level = std::clamp(meter.level + meter.per_s * step_s, 0.0, 1.0);
  const bool in_view = present && (just_seen || (meter.per_s > 0 && has_looked_[observer->id] == 0));
  meter.per_s = in_view ? 1 / fill_s(*observer, *target) : -1 / rule_.drain_s;
  if (in_view || meter.level > 0) meters_.push_back(meter);
  if (!in_view) return;

  // A sum of steps that ought to reach a bound does so, whatever its rounding.
  const double level = meter.level + 1e-9;
  grades_.push_back({observer->id, target->id,
                     level >= 1 ? Grade::kAlert : (level >= rule_.suspicious_at ? Grade::kSuspicious : Grade::kNone)});
}

double Meters::fill_s(const Agent& observer, const Agent& target) const {
  const Reach& reach = reaches_[observer.kind];
  const float distance_m = distance(observer.eye, place_aim_point(target, reach.aim));
  const float longest_m = reach.longest_m * light_scale(reach.dark_factor, target);
  return std::lerp(rule_.near_fill_s, rule_.far_fill_s, distance_m < longest_m ? widen(distance_m / longest_m) : 1);
}

}  // namespace sensebench
