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
  std::vector<Percept> kept;
  for (const Percept& percept : truth.percepts()) {
    const auto sighting = sightings_.find(pair_key(percept));
    if (sighting != sightings_.end() && sighting->second.could_be_gained &&
        truth.pair(percept.observer, percept.target)->kept) {
      kept.push_back(percept);
    }
  }
  Truth in_view = truth.keeping(kept);

  const double now_s = truth.frame().time_s;
  const std::map<std::uint64_t, Sighting> before = std::exchange(sightings_, {});
  for (const auto& [observer, target, grade] : truth.percepts()) {
    const auto earlier = before.find(pair_key(observer, target));
    Sighting sighting =
        earlier != before.end() && truth.pair(observer, target)->kept ? earlier->second : Sighting{now_s};
    const bool is_in_view = in_view.grade(observer, target) != Grade::kNone;
    if (!is_in_view) sighting.since_s = now_s;
    // A trace does not say when it looked. It has, if it lists the pair or its lag is over.
    const bool has_looked = lag_s_ ? now_s - sighting.since_s > *lag_s_ : answers.looked(observer);
    const bool is_listed =
        lag_s_ && (find_grade(answers.percepts(), observer, target) || find_grade(acts, observer, target));
    // A look on a borderline tick may rightly see nothing.
    const auto is_clear = [&, &who = observer, &whom = target] {
      return find_grade(answers.percepts(), who, whom) ||
             !in_view.borderline(*in_view.pair(who, whom), Grade::kNone, 0);
    };
    sighting.could_be_gained = sighting.could_be_gained || is_listed || (is_in_view && has_looked && is_clear());
    sightings_.emplace_hint(sightings_.end(), pair_key(observer, target), sighting);
  }
  return in_view;
}

}  // namespace sensebench
