#include "bench/fit/fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/fit/hearings.hpp"
#include "bench/fit/search.hpp"
#include "bench/fit/sightings.hpp"

namespace sensebench::fit {
namespace {

using enum Quantity;

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// Improves a hypothesis, and draws the pairs that it then gets wrong, until they teach it nothing more.
Hypothesis converged(Hypothesis guess, Observations& observations, const Search& search) {
  constexpr int kMostDraws = 4;
  guess = search.roughed_out(std::move(guess));
  observations.draw(guess);
  for (int draws = 0; draws < kMostDraws; ++draws) {
    const double before = search.cost(guess);
    guess = search.improved(std::move(guess));
    if (draws > 0 && before - search.cost(guess) < search.noise(guess)) break;
    observations.draw(guess);
  }
  return guess;
}

Hypothesis best_rule(const Hypothesis& base, bool is_meant, Observations& observations, const Search& search) {
  const Scope& scope = observations.scope();
  const auto with_complexity = [&](const Hypothesis& guess, double price) {
    return search.cost(guess) + price * complexity_of(guess, scope);
  };
  observations.draw(base);
  std::optional<Hypothesis> from_meant;
  if (is_meant) {
    from_meant = converged(base, observations, search);
    if (search.total_error(*from_meant) < search.noise(*from_meant)) return *from_meant;
  }
  std::vector<Hypothesis> seeds = observations.seeds(base);
  for (Hypothesis& seed : seeds) seed = search.tuned(seed, {{kAngle}, {kRange}, {kAngle}, {kThroughWalls}, {kAcuity}});
  const auto by_price = [&](double price) {
    return [&, price](const Hypothesis& each) { return with_complexity(each, price); };
  };
  Hypothesis fresh = converged(std::ranges::min(seeds, {}, by_price(1)), observations, search);
  if (!from_meant) return fresh;
  const double price = search.noise(fresh);
  return with_complexity(*from_meant, price) <= with_complexity(fresh, price) + price ? *from_meant : fresh;
}

/// The values that the trace allows each parameter, over every hypothesis that fits about as well as the best.
class Intervals {
 public:
  Intervals(const Search& search, const Scope& scope, double slack) : search_(search), scope_(scope), slack_(slack) {}

  void allow(const Hypothesis& guess, const std::vector<Parameter>& parameters) {
    const std::vector<Parameter> present = parameters_of(guess, scope_);
    for (const Parameter parameter : parameters) {
      if (std::ranges::count(present, parameter) == 0) continue;
      const Interval bounds = search_.scan(guess, parameter, slack_).bounds(slack_);
      for (const double end : {bounds.low, bounds.high}) {
        const Hypothesis extreme = with_value(guess, parameter, end, scope_);
        for (const Parameter moved : present) {
          if (const std::optional<double> value = value_of(moved, extreme)) widen_to(moved, *value);
        }
      }
      const bool is_a_reach = parameter.quantity == kRange || parameter.quantity == kKeepRange ||
                              parameter.quantity == kMaxRange || parameter.quantity == kAcuity;
      if (is_a_reach && bounds.high >= domain_of(parameter, guess, scope_).high) widen_to(parameter, kUnbounded);
    }
  }

  /// With the margin, and rounded outward.
  Interval of(Parameter parameter) const {
    const QuantitySpec& spec = spec_of(parameter.quantity);
    auto [low, high] = found_.at(parameter);
    // An answer is held until a frame, and the look is due between two.
    if (parameter.quantity == kHold) high += scope_.pace.longest_s;
    const double digits = spec.unit == "°" ? 10 : 100;
    const double most = spec.unit != "°" ? kUnbounded : (parameter.quantity == kVerticalAngle ? 180 : 360);
    return {std::max(std::floor((low - spec.margin) * digits) / digits, 0.0),
            std::min(std::ceil((high + spec.margin) * digits) / digits, most)};
  }

 private:
  void widen_to(Parameter parameter, double value) {
    Interval& interval = found_.try_emplace(parameter, Interval{value, value}).first->second;
    interval = {std::min(interval.low, value), std::max(interval.high, value)};
  }

  const Search& search_;
  const Scope& scope_;
  double slack_;
  std::map<Parameter, Interval> found_;
};

std::vector<Estimate> estimates_of(const Hypothesis& rule, const Observations& observations, const Search& search) {
  const Scope& scope = observations.scope();
  // One error rules a value out only where there is no other, and so no sign of wrong rows.
  const double error = search.total_error(rule);
  const double slack = error < 1 ? 0.5 : std::max(1.5, std::sqrt(error));
  const double most = search.cost(rule) + slack;
  Intervals intervals(search, scope, slack);
  intervals.allow(rule, parameters_of(rule, scope));
  std::vector<Trait> rivals;
  for (const Edit& edit : observations.edits(rule)) {
    if (!edit.is_asked) continue;
    const Hypothesis rival = search.tuned(edit);
    if (search.cost(rival) > most) continue;
    intervals.allow(rival, edit.own);
    intervals.allow(rival, edit.coupled);
    for (Difference& difference : differences(rival, rule, scope)) {
      const bool is_other_form = difference.meant && !(difference.found.number && difference.meant->number);
      if (is_other_form) rivals.push_back(std::move(difference.found));
    }
  }

  std::vector<Estimate> estimates;
  for (Trait& trait : traits_of(rule, scope)) {
    Estimate estimate{std::move(trait)};
    std::vector<std::string> doubts;
    if (const std::optional<Parameter> parameter = estimate.trait.parameter) {
      const auto [low, high] = estimate.interval.emplace(intervals.of(*parameter));
      const double number = *estimate.trait.number;
      if (std::max(number - low, high - number) > spec_of(parameter->quantity).settled)
        doubts.push_back(in_words(*estimate.interval, parameter->quantity));
    }
    for (const Trait& rival : rivals) {
      if (rival.name != estimate.trait.name) continue;
      const std::string doubt =
          "or " + (rival.parameter ? in_words(intervals.of(*rival.parameter), rival.parameter->quantity) : rival.value);
      if (std::ranges::count(doubts, doubt) == 0) doubts.push_back(doubt);
    }
    estimate.doubt = fmt::to_string(fmt::join(doubts, ", "));
    estimates.push_back(std::move(estimate));
  }
  return estimates;
}

std::vector<std::string> differences_in_words(const SenseFit& fit, const Scope& scope) {
  std::vector<std::string> lines;
  for (const auto& [found, meant] : differences(fit.rule, scope.as_intended(), scope)) {
    const Estimate& estimate =
        *std::ranges::find(fit.estimates, found.name, [](const Estimate& each) { return each.trait.name; });
    // A scenario states no timing, and bugs have a list of their own.
    const bool is_timing = found.parameter && (found.parameter->quantity == kHold || found.parameter->quantity == kAge);
    if (is_timing || (!found.bug.empty() && !meant)) continue;
    if (meant && meant->number && estimate.interval) {
      if (*meant->number < estimate.interval->low || *meant->number > estimate.interval->high)
        lines.push_back(fmt::format("{}, and you meant {}", found.clause, meant->value));
    } else if (estimate.doubt.empty() || estimate.interval) {
      lines.push_back(meant ? fmt::format("{}, and you meant that {}", found.clause, meant->clause) : found.clause);
    }
  }
  return lines;
}

SenseFit fit_sense(Observations& observations, const Hypothesis& base, bool is_meant, const Workers& workers) {
  const Scope& scope = observations.scope();
  SenseFit fit{scope.kind, scope.sense, scope.perceives, scope.grades, base};
  if (!scope.perceives) return fit;

  const Search search(observations, workers);
  fit.rule = best_rule(base, is_meant, observations, search);
  for (const Parameter parameter : parameters_of(fit.rule, scope)) {
    if (!spec_of(parameter.quantity).name.empty() && parameter.quantity != kHold)
      fit.rule = search.rounded(fit.rule, parameter, base);
  }
  fit.estimates = estimates_of(fit.rule, observations, search);
  if (is_meant) fit.differences = differences_in_words(fit, scope);
  return fit;
}

}  // namespace

std::vector<SenseFit> fit_rules(const World& world, FrameSource& frames, Sensor* sight, Sensor* hearing, bool is_meant,
                                Monitor& monitor) {
  const Workers workers(Workers::cores());
  const Lines lines(world.level());
  std::vector<SenseFit> fits;
  std::map<KindId, SenseFit> sight_fits;
  std::optional<float> target_eye_height_m;
  for (Sensor* sensor : {sight, hearing}) {
    if (sensor == nullptr) continue;
    const Footage footage(frames, *sensor, monitor);
    const std::vector<KindId> kinds = footage.kinds();
    for (const KindId& kind : kinds) {
      monitor.progress(sensor == sight ? "fitting sight" : "fitting hearing",
                       static_cast<double>(&kind - kinds.data()) / static_cast<double>(kinds.size()));
      if (sensor == sight) {
        Sightings sightings(world, lines, footage, kind, Purpose::kFit);
        SenseFit& fit = fits.emplace_back(fit_sense(sightings, sightings.scope().as_intended(), is_meant, workers));
        const double old_s = widen(fit.rule.hold_s + fit.rule.age_s);
        if (fit.perceives && old_s > 0) fit.lag_s = old_s + footage.pace().longest_s;
        sight_fits[kind] = fit;
        continue;
      }
      const auto seen = sight_fits.find(kind);
      Hearings hearings(world, lines, footage, kind, Purpose::kFit, seen != sight_fits.end() && seen->second.perceives);
      Hypothesis base = hearings.scope().as_intended();
      if (seen != sight_fits.end()) {
        base.sight = seen->second.rule.sight;
        base.hearing = seen->second.rule.hearing;
      }
      base.target_eye_height_m = target_eye_height_m;
      SenseFit& fit = fits.emplace_back(fit_sense(hearings, base, is_meant, workers));
      fit.lag_s = hearings.lag_s();
      if (!target_eye_height_m) target_eye_height_m = fit.rule.sight.eye_height_m;
    }
  }
  return fits;
}

}  // namespace sensebench::fit
