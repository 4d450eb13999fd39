#include "bench/fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "bench/fit/traits.hpp"

namespace sensebench::fit {
namespace {

/// Costs that differ by less are equal, but for rounding.
constexpr double kSameCost = 1e-3;

/// A stretch of a parameter's values, in a branch-and-bound search. An observation that has the same error at both ends
/// is taken to have it throughout, so only the others are tried again, and each halving halves them.
struct Bracket {
  Interval values;
  double fixed_cost = 0;
  std::vector<std::uint32_t> undecided = {};
  std::vector<float> low_errors = {};  ///< Of those, and so is the next.
  std::vector<float> high_errors = {};
};

Bracket bracket_between(Interval values, double fixed_cost, std::span<const std::uint32_t> indices,
                        std::span<const float> low_errors, std::span<const float> high_errors,
                        std::span<const Observation> sample) {
  Bracket bracket{values, fixed_cost};
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (low_errors[i] == high_errors[i]) {
      bracket.fixed_cost += widen(low_errors[i] * sample[indices[i]].weight);
      continue;
    }
    bracket.undecided.push_back(indices[i]);
    bracket.low_errors.push_back(low_errors[i]);
    bracket.high_errors.push_back(high_errors[i]);
  }
  return bracket;
}

double weighted_sum(std::span<const float> errors, std::span<const std::uint32_t> indices,
                    std::span<const Observation> sample) {
  double sum = 0;
  for (std::size_t i = 0; i < indices.size(); ++i) sum += widen(errors[i] * sample[indices[i]].weight);
  return sum;
}

std::vector<std::uint32_t> every_index(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

bool is_fine_detail(Parameter parameter) {
  using enum Quantity;
  const Quantity quantity = parameter.quantity;
  return quantity == kAimHeight || quantity == kEyeHeight || quantity == kLift || quantity == kTilt ||
         quantity == kAge || quantity == kHold || quantity == kKeepRange || quantity == kKeepAngle;
}

/// The number with the fewest digits in the interval, as near as there is one to `wanted`.
double roundest_in(Interval interval, double wanted) {
  for (const double step : {90.0, 10.0, 5.0, 1.0, 0.5, 0.1, 0.05, 0.01, 0.005}) {
    const double first = std::ceil(interval.low / step - 1e-6);
    const double last = std::floor(interval.high / step + 1e-6);
    if (first <= last) return std::clamp(std::round(wanted / step), first, last) * step;
  }
  return std::round(wanted * 1000) / 1000;
}

}  // namespace

double Profile::least() const { return std::ranges::min(costs_ | std::views::values); }

Interval Profile::best_run(double slack) const {
  const double most = least() + slack;
  Interval best{0, -1};
  std::optional<double> start;
  for (const auto& [value, cost] : costs_) {
    start = cost > most ? std::nullopt : std::optional(start.value_or(value));
    if (start && value - *start > best.high - best.low) best = {*start, value};
  }
  return best;
}

Interval Profile::bounds(double slack) const {
  const auto is_allowed = [most = least() + slack](const auto& entry) { return entry.second <= most; };
  const auto first = std::ranges::find_if(costs_, is_allowed);
  const auto last = std::find_if(costs_.rbegin(), costs_.rend(), is_allowed);
  return {(first == costs_.begin() ? first : std::prev(first))->first,
          (last == costs_.rbegin() ? last : std::prev(last))->first};
}

std::vector<float> Search::errors(const Hypothesis& guess, std::span<const std::uint32_t> indices) const {
  constexpr std::size_t kChunk = 256;
  std::vector<float> found(indices.size());
  workers_.parallel_for((indices.size() + kChunk - 1) / kChunk, [&](std::size_t chunk, std::size_t /*thread*/) {
    for (std::size_t i = chunk * kChunk; i < std::min((chunk + 1) * kChunk, indices.size()); ++i)
      found[i] = observations_.error(guess, indices[i]);
  });
  return found;
}

std::vector<float> Search::errors(const Hypothesis& guess) const {
  return errors(guess, every_index(observations_.sample().size()));
}

double Search::total_error(const Hypothesis& guess) const {
  const std::vector<std::uint32_t> all = every_index(observations_.sample().size());
  return weighted_sum(errors(guess, all), all, observations_.sample());
}

double Search::noise(const Hypothesis& guess) const { return std::max(3.0, 1.5 * std::sqrt(total_error(guess))); }

Profile Search::scan(const Hypothesis& guess, Parameter parameter, double slack) const {
  const Scope& scope = observations_.scope();
  const std::vector<Observation>& sample = observations_.sample();
  const QuantitySpec& spec = spec_of(parameter.quantity);
  const Interval domain = domain_of(parameter, guess, scope);
  const auto vagueness_at = [&](double value) {
    return observations_.vagueness(parameter.quantity == Quantity::kHold ? Hypothesis{.hold_s = narrow(value)} : guess);
  };

  Profile profile;
  double least = std::numeric_limits<double>::infinity();
  const auto try_value = [&](double value, double fixed_cost, std::span<const std::uint32_t> indices) {
    std::vector<float> found = errors(with_value(guess, parameter, value, scope), indices);
    const double cost = fixed_cost + weighted_sum(found, indices, sample) + vagueness_at(value);
    profile.add(value, cost);
    least = std::min(least, cost);
    return found;
  };
  std::multimap<double, Bracket> open;  // By the least that each may cost.
  const auto add_bracket = [&](Bracket bracket) {
    open.emplace(bracket.fixed_cost + vagueness_at(bracket.values.low), std::move(bracket));
  };

  std::set<double> knots{
      std::clamp(value_of(parameter, guess).value_or(0), domain.low, std::max(domain.low, domain.high))};
  for (int knot = 0; knot < spec.knots; ++knot)
    knots.insert(std::lerp(domain.low, domain.high, knot / (spec.knots - 1.0)));
  const std::vector<std::uint32_t> all = every_index(sample.size());
  std::vector<float> before;
  for (auto knot = knots.begin(); knot != knots.end(); ++knot) {
    std::vector<float> here = try_value(*knot, 0, all);
    if (knot != knots.begin()) add_bracket(bracket_between({*std::prev(knot), *knot}, 0, all, before, here, sample));
    before = std::move(here);
  }

  while (!open.empty() && open.begin()->first <= least + slack) {
    const Bracket bracket = std::move(open.extract(open.begin()).mapped());
    const auto [low, high] = bracket.values;
    if (high - low <= spec.step || (bracket.undecided.empty() && vagueness_at(low) == vagueness_at(high))) continue;
    const double middle = std::midpoint(low, high);
    const std::vector<float> here = try_value(middle, bracket.fixed_cost, bracket.undecided);
    add_bracket(
        bracket_between({low, middle}, bracket.fixed_cost, bracket.undecided, bracket.low_errors, here, sample));
    add_bracket(
        bracket_between({middle, high}, bracket.fixed_cost, bracket.undecided, here, bracket.high_errors, sample));
  }
  return profile;
}

Hypothesis Search::tuned(Hypothesis guess, const std::vector<Parameter>& parameters) const {
  const Scope& scope = observations_.scope();
  for (const Parameter parameter : parameters) {
    if (std::ranges::count(parameters_of(guess, scope), parameter) == 0) continue;
    // A younger position, and a longer hold, explain all that the true ones do. So these take the far end of their
    // runs.
    const bool is_age = parameter.quantity == Quantity::kAge;
    const double slack = is_age && scope.purpose == Purpose::kFit ? noise(guess) / 3 : kSameCost;
    const Interval run = scan(guess, parameter, slack).best_run(slack);
    const Interval domain = domain_of(parameter, guess, scope);
    double value = std::midpoint(run.low, run.high);
    if (run.low <= domain.low || run.high >= domain.high) {
      value = std::clamp(*value_of(parameter, guess), run.low, run.high);
    }
    if (is_age && scope.purpose == Purpose::kFit && run.high < domain.high) value = run.high;
    if (parameter.quantity == Quantity::kHold) value = run.low == 0 ? 0 : run.low + scope.pace.shortest_s / 2;
    guess = with_value(std::move(guess), parameter, value, scope);
  }
  return guess;
}

Hypothesis Search::polished(Hypothesis guess, Pass pass) const {
  constexpr int kMostSweeps = 6;
  double before = cost(guess);
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    std::vector<Parameter> parameters = parameters_of(guess, observations_.scope());
    if (pass == Pass::kRough) std::erase_if(parameters, is_fine_detail);
    guess = tuned(guess, parameters);
    const double after = cost(guess);
    if (std::exchange(before, after) - after < noise(guess) / 3) break;
  }
  return guess;
}

Hypothesis Search::climbed(Hypothesis guess, Pass pass) const {
  constexpr int kMostEdits = 24;
  constexpr double kLargeShare = 0.2;
  constexpr double kHopeless = 10;
  const Scope& scope = observations_.scope();
  for (int made = 0; made < kMostEdits; ++made) {
    guess = polished(std::move(guess), pass);
    const double price = noise(guess);
    const double error = total_error(guess);
    const double now = error + observations_.vagueness(guess);
    const int complexity = complexity_of(guess, scope);

    std::optional<Hypothesis> best;
    double best_gain = pass == Pass::kRough ? kLargeShare * error : 0;
    for (Edit& edit : observations_.edits(guess)) {
      const bool simplifies = complexity_of(edit.edited, scope) < complexity;
      if (error < price && !simplifies && edit.edited.age_s == guess.age_s) continue;
      if (pass == Pass::kRough && std::ranges::any_of(edit.own, is_fine_detail)) continue;
      if (pass == Pass::kRough) std::erase_if(edit.coupled, is_fine_detail);
      Hypothesis next = tuned(edit.edited, edit.own);
      // Once the fit is close, no other parameter makes up for an edit that is this bad.
      if (pass == Pass::kFine && cost(next) > now + kHopeless * (error + price)) continue;
      next = tuned(std::move(next), edit.coupled);
      // A trait that is not really there has bent the others round it.
      if (simplifies && pass == Pass::kFine && cost(next) < now + error + 5 * price)
        next = polished(std::move(next), pass);
      const int added = complexity_of(next, scope) - complexity;
      double gain = now - cost(next) - price * (added == 0 ? 1 : added);
      // A lose-sight bound excuses whatever is seen for long, so the edits that say why go first.
      if (next.sight.keeps() && !guess.sight.keeps()) gain /= 4;
      // An earlier edit is likelier, so a later one must do clearly better.
      if (gain <= best_gain + (best ? price / 3 : 0)) continue;
      best = std::move(next);
      best_gain = gain;
    }
    if (!best) break;
    guess = std::move(*best);
  }
  return guess;
}

Hypothesis Search::rounded(const Hypothesis& guess, Parameter parameter, const Hypothesis& meant) const {
  const Scope& scope = observations_.scope();
  const double slack = scope.purpose == Purpose::kFit ? noise(guess) / 3 : kSameCost;
  const double step = spec_of(parameter.quantity).step;
  const double now = *value_of(parameter, guess);
  const Interval run = scan(guess, parameter, slack).best_run(slack);
  const Interval domain = domain_of(parameter, guess, scope);
  const Interval allowed{std::max(run.low - step, domain.low), std::min(run.high + step, domain.high)};
  const double far = std::max(spec_of(parameter.quantity).settled, now / 10);
  const auto near_now = [&](Interval all) {
    return Interval{std::max(all.low, now - far), std::min(all.high, now + far)};
  };
  const std::optional<double> wanted = value_of(parameter, meant);
  const bool is_as_meant = wanted && *wanted >= allowed.low && *wanted <= allowed.high;
  const double most = cost(guess) + 2 * slack;
  for (const double value :
       {is_as_meant ? *wanted : roundest_in(near_now(allowed), now), roundest_in(near_now(run), now)}) {
    if (Hypothesis next = with_value(guess, parameter, value, scope); cost(next) <= most) return next;
  }
  return with_value(guess, parameter, std::round(now * 1000) / 1000, scope);
}

}  // namespace sensebench::fit
