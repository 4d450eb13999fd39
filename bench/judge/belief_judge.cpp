#include "bench/judge/belief_judge.hpp"

#include <algorithm>
#include <utility>

namespace sensebench {
namespace {

/// A position that is logged again may differ in its last digits.
constexpr float kUnmovedM = 0.01F;

std::optional<AgentId> target_nearest(Vec3 point, AgentId observer, const Frame& frame) {
  const auto distance_m = [&](const Agent& target) {
    return target.id == observer ? Box3::kFar : TargetPlace::of(target).distance_to(point);
  };
  const auto nearest = std::ranges::min_element(frame.targets, {}, distance_m);
  return nearest == frame.targets.end() || nearest->id == observer ? std::nullopt : std::optional(nearest->id);
}

/// Every sound within a listener's reach, whatever is in the way: a trace with no `hears` is not held to more.
std::vector<Percept> sounds_in_reach(const reference::Hearing& hearing, const Frame& frame) {
  std::vector<Percept> percepts;
  for (const Sound& sound : frame.sounds) {
    const Agent& source = frame.source_of(sound);
    for (const Agent& observer : frame.observers) {
      const reference::Pair pair(observer, source, frame);
      if (hearing.senses(pair) &&
          distance(pair.observer.feet, pair.target.feet) <= hearing.reach_m(pair, sound.range_m))
        percepts.push_back({observer.id, source.id});
    }
  }
  return percepts;
}

}  // namespace

void BeliefJudge::report(Sense sense, std::span<const Percept> percepts) {
  reported_[static_cast<std::size_t>(sense)].emplace(percepts.begin(), percepts.end());
}

std::vector<JudgedBelief> BeliefJudge::judge(const Frame& frame, std::span<const BelievedPosition> beliefs) {
  observers_.update(frame.observers, frame.id_limit);
  extend_trails(frame);
  std::vector<Percept> sensed = take_sensed(frame);
  remember(sensed, frame.time_s);

  const bool joins_late = frame.tick == 0 && frame.time_s > lag_s_;
  const std::unordered_map<AgentId, Held> before = std::exchange(held_, {});
  std::vector<JudgedBelief> judged;
  for (const BelievedPosition& belief : beliefs) {
    const auto was = before.find(belief.observer);
    Held& held = held_[belief.observer];
    if (was != before.end() && distance(was->second.at, belief.at) <= kUnmovedM) {
      held = was->second;
    } else {
      held = {belief.at, fault_of(*observers_.find(belief.observer), belief.at, frame)};
      held.predates_trace =
          joins_late && held.fault && !std::ranges::binary_search(sensed, belief.observer, {}, &Percept::observer);
    }
    if (held.predates_trace) continue;
    judged.push_back(
        {belief, held.fault, held.fault ? target_nearest(belief.at, belief.observer, frame) : std::nullopt});
  }
  sensed_before_ = std::move(sensed);
  return judged;
}

void BeliefJudge::extend_trails(const Frame& frame) {
  for (const std::vector<Agent>* agents : {&frame.targets, &frame.emitters}) {
    for (const Agent& agent : *agents) trails_[agent.id].steps.push_back({frame.time_s, TargetPlace::of(agent)});
  }
  for (auto& [id, trail] : trails_) {
    while (!trail.steps.empty() && frame.time_s - trail.steps.front().time_s > lag_s_) trail.steps.pop_front();
  }
  std::erase_if(trails_, [](const auto& entry) { return entry.second.steps.empty(); });
}

std::vector<Percept> BeliefJudge::take_sensed(const Frame& frame) {
  auto [seen, heard] = std::exchange(reported_, {});
  if (!seen) seen = seen_by_rule_ = Truth(reference_, Sense::kSight, frame, std::nullopt, seen_by_rule_).percepts();
  if (!heard) heard = sounds_in_reach(reference_.hearing(), frame);
  seen->insert(seen->end(), heard->begin(), heard->end());
  std::ranges::sort(*seen);
  return std::move(*seen);
}

void BeliefJudge::remember(const std::vector<Percept>& sensed, double now_s) {
  for (const Percept& percept : sensed) {
    const auto found = trails_.find(percept.target);
    const Agent* observer = observers_.find(percept.observer);
    if (found == trails_.end() || observer == nullptr) continue;
    Trail& trail = found->second;
    trail.sensed_s = now_s;
    trail.sensed_by = percept.observer;
    if (find_grade(sensed_before_, percept.observer, percept.target)) {
      places_.add(*observer, trail.steps.back().place);
    } else {
      for (const Step& step : trail.steps) places_.add(*observer, step.place);
    }
  }
}

std::optional<Cause> BeliefJudge::fault_of(const Agent& observer, Vec3 at, const Frame& frame) const {
  if (places_.has_near(observer, at)) return std::nullopt;
  Cause cause = Cause::kNeverSensedThere;
  for (const auto& [id, trail] : trails_) {
    const auto is_near = [&](const Step& step) { return step.place.distance_to(at) <= kBeliefToleranceM; };
    if (id == observer.id || std::ranges::none_of(trail.steps, is_near)) continue;
    if (trail.sensed_s && trail.sensed_by != observer.id && frame.time_s - *trail.sensed_s <= lag_s_)
      return Cause::kToldByAnother;
    cause = Cause::kTracksUnseen;
  }
  return cause;
}

}  // namespace sensebench
