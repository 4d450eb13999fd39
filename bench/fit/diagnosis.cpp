#include "bench/fit/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/fit/hearings.hpp"
#include "bench/fit/search.hpp"
#include "bench/fit/sightings.hpp"
#include "bench/fit/traits.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::fit {
namespace {

/// How free a change is to fit whatever the sensor says. A tie goes to the less free, whose prediction was the bolder.
enum class Freedom : std::uint8_t { kObstacle, kForm, kOverlooksWalls, kNumber, kNewNumber, kTiming };

/// A change to the rule, and the pairs that it puts right and wrong.
struct Explanation {
  Hypothesis guess;
  std::optional<Parameter> tuned;
  Freedom freedom = Freedom::kForm;
  double mended = 0;
  double broken = 0;
  double cost = 0;
};

/// An explanation in words, over the kinds for which it holds.
struct Reason {
  std::string text;
  std::string rivals = {};
  double defects = 0;
  std::vector<std::string> kinds = {};
};

/// Explains the defects of one kind, a change at a time.
class Diagnostician {
 public:
  Diagnostician(Observations& observations, const Workers& workers)
      : observations_(observations), scope_(observations.scope()), search_(observations, workers) {
    observations.draw(guess_);
    errors_ = search_.errors(guess_);
    for (std::size_t i = 0; i < errors_.size(); ++i) defects_ += errors_[i] == 1 ? weight(i) : 0;
  }

  double defects() const { return defects_; }

  std::vector<Reason> reasons() {
    constexpr std::size_t kMostReasons = 3;
    std::vector<Reason> reasons;
    double left = defects_;
    while (reasons.size() < kMostReasons && left > 0 && left >= kLeastShare * defects_) {
      const std::optional<Reason> reason = next_reason();
      if (!reason) break;
      reasons.push_back(*reason);
      left -= reason->defects;
    }
    if (reasons.empty() && defects_ > 0 && !scope_.perceives)
      reasons.push_back({.text = "the sensor reports nothing at all", .defects = defects_});
    return reasons;
  }

 private:
  static constexpr double kLeastShare = 0.1;

  double weight(std::size_t index) const { return widen(observations_.sample()[index].weight); }

  Freedom freedom_of(const Edit& edit) const {
    const Hypothesis& next = edit.edited;
    if (next.has(Quirk::kNoRay) != guess_.has(Quirk::kNoRay) ||
        next.has(Quirk::kLevelRay) != guess_.has(Quirk::kLevelRay) || next.hole.has_value() != guess_.hole.has_value())
      return Freedom::kOverlooksWalls;
    if (edit.is_obstacle) return Freedom::kObstacle;
    if (edit.own.empty() || !value_of(edit.own.front(), edit.edited)) return Freedom::kForm;
    if (edit.own.front().quantity == Quantity::kHold || edit.own.front().quantity == Quantity::kAge)
      return Freedom::kTiming;
    return complexity_of(edit.edited, scope_) > complexity_of(guess_, scope_) ? Freedom::kNewNumber : Freedom::kNumber;
  }

  std::vector<Edit> candidates() const {
    std::vector<Edit> edits = observations_.edits(guess_);
    for (const Parameter parameter : parameters_of(guess_, scope_)) edits.push_back({guess_, {parameter}});
    if (!scope_.perceives) std::erase_if(edits, [](const Edit& edit) { return !edit.is_obstacle; });
    return edits;
  }

  Explanation trial_of(const Edit& edit) const {
    Explanation trial{search_.tuned(edit.edited, edit.own), std::nullopt, freedom_of(edit)};
    if (!edit.own.empty() && value_of(edit.own.front(), trial.guess)) trial.tuned = edit.own.front();
    const std::vector<float> errors = search_.errors(trial.guess);
    for (std::size_t i = 0; i < errors.size(); ++i) {
      trial.cost += widen(errors[i]) * weight(i);
      if ((errors[i] == 1) != (errors_[i] == 1)) (errors[i] == 1 ? trial.broken : trial.mended) += weight(i);
    }
    return trial;
  }

  /// A true explanation breaks next to nothing that was right.
  bool convinces(const Explanation& trial) const {
    // Any rule that is strict enough explains some of a silence, and a long delay some of any fault.
    const bool comes_cheap = !scope_.perceives || trial.freedom == Freedom::kTiming;
    const double least_share = comes_cheap ? 0.9 : kLeastShare;
    return trial.mended - trial.broken >= least_share * defects_ && trial.broken <= trial.mended / 5;
  }

  std::optional<Reason> next_reason() {
    constexpr std::size_t kMostRivals = 2;
    std::vector<Explanation> trials;
    for (const Edit& edit : candidates()) {
      if (Explanation trial = trial_of(edit); convinces(trial)) trials.push_back(std::move(trial));
    }
    if (trials.empty()) return std::nullopt;
    const Explanation lowest = std::ranges::min(trials, {}, &Explanation::cost);
    const double tie = std::min(search_.noise(lowest.guess), lowest.mended / 10);
    std::erase_if(trials, [&](const Explanation& trial) { return trial.cost > lowest.cost + tie; });

    std::ranges::stable_sort(trials, {}, &Explanation::freedom);

    // Changes to one trait, or that come to the same, are no rivals.
    std::set<std::string> topics;
    std::erase_if(trials, [&](const Explanation& trial) {
      const std::vector<Difference> changes = differences(trial.guess, guess_, scope_);
      return changes.empty() || !topics.insert(changes.front().found.name).second;
    });
    if (trials.empty()) return std::nullopt;
    const Explanation& best = trials.front();
    std::vector<std::string> rivals;
    for (const Explanation& rival : std::span(trials).subspan(1)) {
      if (rival.freedom == best.freedom) rivals.push_back(in_words(rival));
    }
    if (rivals.size() > kMostRivals) return std::nullopt;

    Reason reason{in_words(best), fmt::to_string(fmt::join(rivals, "; or that ")), best.mended - best.broken};
    guess_ = best.guess;
    errors_ = search_.errors(guess_);
    return reason;
  }

  std::string in_words(const Explanation& explanation) const {
    Hypothesis guess = explanation.guess;
    std::optional<Interval> doubt;
    if (const std::optional<Parameter> parameter = explanation.tuned;
        parameter && parameter->quantity != Quantity::kHold) {
      guess = search_.rounded(guess, *parameter, guess_);
      Interval run = search_.scan(guess, *parameter, 0.01).best_run(0.01);
      const double value = value_of(*parameter, guess).value_or(1);
      const bool is_open = run.high >= scope_.reach_m && spec_of(parameter->quantity).unit == " m";
      if (run.high - run.low > std::max(value / 5, 2 * spec_of(parameter->quantity).settled)) {
        doubt = {std::ceil(run.low * 10) / 10,
                 is_open ? std::numeric_limits<double>::infinity() : std::floor(run.high * 10) / 10};
      }
    }
    std::vector<std::string> clauses;
    for (auto& [found, meant] : differences(guess, guess_, scope_)) {
      if (const std::size_t place = found.clause.rfind(found.value);
          doubt && found.parameter == explanation.tuned && place != std::string::npos)
        found.clause.replace(place, found.value.size(), fit::in_words(*doubt, found.parameter->quantity));
      clauses.push_back(found.number && meant && meant->number ? fmt::format("{}, not {}", found.clause, meant->value)
                                                               : found.clause);
    }
    return in_a_list(clauses);
  }

  Observations& observations_;
  const Scope& scope_;
  Search search_;
  Hypothesis guess_ = scope_.as_intended();
  std::vector<float> errors_;  ///< Of `guess_`.
  double defects_ = 0;         ///< By the scenario's rule.
};

}  // namespace

std::vector<std::string> explain_defects(const World& world, FrameSource& frames, Sensor& sensor, Sense sense,
                                         Monitor& monitor, double share_of_pairs) {
  const Footage footage(frames, sensor, monitor);
  monitor.progress("diagnosing", 0);
  const Workers workers(Workers::cores());
  const Lines lines(world.level());
  const std::vector<KindId> kinds = footage.kinds();
  std::vector<Reason> reasons;
  double defects = 0;
  for (const KindId kind : kinds) {
    std::unique_ptr<Observations> observations;
    if (sense == Sense::kSight) {
      observations = std::make_unique<Sightings>(world, lines, footage, kind, Purpose::kDiagnose);
    } else {
      observations = std::make_unique<Hearings>(world, lines, footage, kind, Purpose::kDiagnose);
    }
    Diagnostician diagnostician(*observations, workers);
    defects += diagnostician.defects();
    for (const Reason& reason : diagnostician.reasons()) {
      auto same = std::ranges::find(reasons, reason.text, &Reason::text);
      if (same == reasons.end()) same = reasons.insert(same, {reason.text, reason.rivals});
      same->defects += reason.defects;
      same->kinds.push_back(world.rule().kinds[kind].name);
    }
  }

  std::ranges::stable_sort(reasons, std::greater(), &Reason::defects);
  std::vector<std::string> sentences;
  for (const Reason& reason : reasons) {
    const double share = share_of_pairs * reason.defects / defects;
    if (share < 0.05) break;
    sentences.push_back(
        fmt::format("{}{}: that explains {:.0f}% of the defects{}",
                    reason.kinds.size() < kinds.size() ? fmt::format("for {}, ", in_a_list(reason.kinds)) : "",
                    reason.text, std::floor(100 * share + 1e-6),
                    reason.rivals.empty() ? "" : fmt::format(" (it may also be that {})", reason.rivals)));
  }
  return sentences;
}

}  // namespace sensebench::fit
