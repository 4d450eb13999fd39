#include "bench/judge/episode_truth.hpp"

#include <numeric>
#include <utility>

namespace sensebench {
namespace {

std::span<const Percept> grades_by(Meters& meters, const Frame& frame, std::span<const Percept> in_view) {
  std::vector<std::uint32_t> everyone(frame.observers.size());
  std::iota(everyone.begin(), everyone.end(), 0U);
  return meters.follow(frame, everyone, in_view);
}

}  // namespace

EpisodeTruth::EpisodeTruth(const Rule& rule, const ReactionBudget& budget, std::optional<double> lag_s)
    : keeps_(rule.keeps()), lag_s_(lag_s) {
  if (!budget.awareness.meter) return;
  rule_meters_.emplace(rule, *budget.awareness.meter);
  sensor_meters_.emplace(rule, *budget.awareness.meter);
}

Truth EpisodeTruth::follow(const Truth& truth, const Answers& answers, std::span<const Percept> acts) {
  const Truth in_view = keeps_ ? keep_what_could_be_gained(truth, answers, acts) : truth;
  return rule_meters_ ? in_view.metered(grades_by(*rule_meters_, truth.frame(), in_view.percepts())) : in_view;
}

std::span<const Percept> EpisodeTruth::reports(const Frame& frame, const Answers& answers) {
  if (!sensor_meters_) return answers.percepts();
  // To an answer, a grade of none means either grade.
  metered_.clear();
  for (const Percept& percept : grades_by(*sensor_meters_, frame, answers.percepts())) {
    if (percept.grade != Grade::kNone) metered_.push_back(percept);
  }
  return metered_;
}

Truth EpisodeTruth::keep_what_could_be_gained(const Truth& truth, const Answers& answers,
                                              std::span<const Percept> acts) {
  const double now_s = truth.frame().time_s;
  std::vector<Percept> kept;
  std::erase_if(sightings_, [&](const auto& entry) {
    const Sighting& sighting = entry.second;
    const auto [observer, target, grade] = sighting.percept;
    const std::optional<reference::Pair> pair = truth.pair(observer, target);
    const bool bridges_a_break =
        lag_s_ && now_s - sighting.until_s <= *lag_s_ && find_grade(answers.before(), observer, target);
    if (!pair || (!pair->kept && !bridges_a_break)) return true;
    if (sighting.could_be_gained) kept.push_back(sighting.percept);
    return false;
  });
  Truth in_view = truth.keeping(kept);

  for (const Percept& percept : truth.percepts()) {
    Sighting& sighting = sightings_.try_emplace(pair_key(percept), Sighting{percept, now_s}).first->second;
    if (in_view.grade(percept.observer, percept.target) == Grade::kNone) sighting.since_s = now_s;
    sighting.could_be_gained = sighting.could_be_gained || has_had_chance(sighting, in_view, answers, acts);
  }
  for (const Percept& percept : in_view.percepts()) sightings_.at(pair_key(percept)).until_s = now_s;
  return in_view;
}

bool EpisodeTruth::has_had_chance(const Sighting& sighting, const Truth& in_view, const Answers& answers,
                                  std::span<const Percept> acts) const {
  const auto [observer, target, grade] = sighting.percept;
  const bool is_reported = find_grade(answers.percepts(), observer, target).has_value();
  // A trace does not say when it looked. It has, if it lists the pair or its lag is over.
  if (lag_s_ && (is_reported || find_grade(acts, observer, target))) return true;
  const bool has_looked = lag_s_ ? in_view.frame().time_s - sighting.since_s > *lag_s_ : answers.looked(observer);
  if (!has_looked || in_view.grade(observer, target) == Grade::kNone) return false;
  // A look on a borderline tick may rightly see nothing.
  return is_reported || !in_view.borderline(*in_view.pair(observer, target), Grade::kNone, 0);
}

}  // namespace sensebench
