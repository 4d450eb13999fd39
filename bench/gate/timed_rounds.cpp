#include "bench/gate/timed_rounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "bench/timing/statistics.hpp"

namespace sensebench {
namespace {

/// Long enough for a sensor to have the caches to itself, and short against the drift of a machine.
constexpr double kTurnMs = 5;
/// Longer than a busy machine keeps a process waiting.
constexpr double kLongestHiccupMs = 500;
/// Added to both worst ticks, as a page fault or two can double a tick that is shorter than this.
constexpr double kTickJitterMs = 0.02;
constexpr double kShortestTickMs = 1e-6;
/// With fewer rounds, the sign test's interval runs from the lowest ratio to the highest, or nearly.
constexpr std::size_t kManyRounds = 20;
constexpr std::size_t kFewestTurns = 5;

double total_ms(std::span<const std::vector<double>> passes) {
  double ms = 0;
  for (const std::vector<double>& pass : passes) ms = std::accumulate(pass.begin(), pass.end(), ms);
  return ms;
}

GateVerdict verdict_of(const std::optional<Interval>& change, double threshold) {
  if (!change || (change->low <= threshold && change->high >= threshold)) return GateVerdict::kInconclusive;
  if (change->low > threshold) return GateVerdict::kWorse;
  return (1 + change->high) * (1 + threshold) < 1 ? GateVerdict::kBetter : GateVerdict::kPassed;
}

/// The median of the ratios, with the sign test's interval.
TimeChange median_change(const std::vector<double>& baseline_ms, const std::vector<double>& candidate_ms, double risk) {
  std::vector<double> changes(baseline_ms.size());
  std::ranges::transform(baseline_ms, candidate_ms, changes.begin(), [](double a, double b) { return b / a - 1; });
  return {.baseline_ms = quantile_of(baseline_ms, 0.5),
          .candidate_ms = quantile_of(candidate_ms, 0.5),
          .change = quantile_of(changes, 0.5),
          .interval = interval_of_median(changes, risk)};
}

Interval change_of_sums(std::span<const double> baseline_ms, std::span<const double> candidate_ms, double risk) {
  const Interval ratio = interval_of_ratio(baseline_ms, candidate_ms, risk);
  return {std::max(ratio.low, 0.0) - 1, ratio.high - 1};
}

/// Each round's time for the tick whose median over the rounds is highest.
std::vector<double> slowest_tick_ms(const std::vector<std::vector<double>>& passes) {
  std::vector<double> slowest;
  double highest_ms = 0;
  for (std::size_t tick = 0; tick < passes.front().size(); ++tick) {
    std::vector<double> ms;
    for (const std::vector<double>& pass : passes) ms.push_back(pass[tick] + kTickJitterMs);
    if (const double median_ms = quantile_of(ms, 0.5); median_ms > highest_ms) {
      highest_ms = median_ms;
      slowest = std::move(ms);
    }
  }
  return slowest;
}

double play_into(std::vector<double>& pass, const std::function<double()>& play) {
  return pass.emplace_back(std::max(play(), kShortestTickMs));
}

}  // namespace

void TimedRounds::play_round(Random& random) {
  baseline_.emplace_back();
  candidate_.emplace_back();
  baseline_pass_ms_ = candidate_pass_ms_ = 0;
  bool baseline_first = false;
  for (std::size_t turn = 0; candidate_.back().size() < pair_.ticks_a_pass && !gave_out_; ++turn) {
    baseline_first = turn % 2 == 0 ? random.chance(0.5) : !baseline_first;  // ABBA or BAAB.
    const std::size_t first_tick = baseline_.back().size();
    play_turn(baseline_first);
    if (!is_far_behind() && baseline_.back().size() == candidate_.back().size()) {
      record_turn(first_tick, baseline_.back().size());
      continue;
    }
    finish_apart();
    for (std::size_t tick = first_tick; tick < candidate_.back().size(); ++tick) record_turn(tick, tick + 1);
  }
}

/// The one who goes first plays for kTurnMs, and half a pass at most. The other then plays the same ticks.
void TimedRounds::play_turn(bool baseline_first) {
  Pass& first = (baseline_first ? baseline_ : candidate_).back();
  Pass& second = (baseline_first ? candidate_ : baseline_).back();
  const std::size_t end = std::min<std::size_t>(first.size() + (pair_.ticks_a_pass + 1) / 2, pair_.ticks_a_pass);
  double first_ms = 0;
  double second_ms = 0;
  while (first.size() < end && first_ms < kTurnMs)
    first_ms += play_into(first, baseline_first ? pair_.play_baseline : pair_.play_candidate);
  // A candidate that takes a second where the baseline takes a microsecond is not waited for.
  while (second.size() < first.size() &&
         !(baseline_first && second_ms > 2 * (1 + threshold_) * first_ms + kLongestHiccupMs))
    second_ms += play_into(second, baseline_first ? pair_.play_candidate : pair_.play_baseline);
  baseline_pass_ms_ += baseline_first ? first_ms : second_ms;
  candidate_pass_ms_ += baseline_first ? second_ms : first_ms;
}

void TimedRounds::record_turn(std::size_t first_tick, std::size_t end_tick) {
  const auto sum_ms = [&](std::span<const double> pass) {
    const std::span<const double> turn = pass.subspan(first_tick, end_tick - first_tick);
    return std::accumulate(turn.begin(), turn.end(), 0.0);
  };
  baseline_turns_ms_.push_back(sum_ms(baseline_.back()));
  candidate_turns_ms_.push_back(sum_ms(candidate_.back()));
}

bool TimedRounds::is_far_behind() const {
  return candidate_pass_ms_ > 2 * (1 + threshold_) * baseline_pass_ms_ + kLongestHiccupMs;
}

/// The baseline may have an expensive tick still to come, so the candidate's part is held against its whole pass.
void TimedRounds::finish_apart() {
  while (baseline_.back().size() < pair_.ticks_a_pass)
    baseline_pass_ms_ += play_into(baseline_.back(), pair_.play_baseline);
  while (candidate_.back().size() < pair_.ticks_a_pass && !is_far_behind())
    candidate_pass_ms_ += play_into(candidate_.back(), pair_.play_candidate);
  gave_out_ = is_far_behind();
}

TimeChange TimedRounds::by_batches_of(std::size_t rounds, double risk) const {
  const auto mean_ticks_ms = [&](std::span<const Pass> passes) {
    std::vector<double> ms;
    for (; passes.size() >= rounds; passes = passes.subspan(rounds))
      ms.push_back(total_ms(passes.first(rounds)) / static_cast<double>(rounds * pair_.ticks_a_pass));
    return ms;
  };
  TimeChange result = median_change(mean_ticks_ms(baseline_), mean_ticks_ms(candidate_), risk);
  result.verdict = verdict_of(result.interval, threshold_);
  return result;
}

TimeChange TimedRounds::mean_tick(double risk, bool no_more_time) const {
  if (gave_out_) {
    return {.verdict = GateVerdict::kWorse,
            .baseline_ms = baseline_pass_ms_ / pair_.ticks_a_pass,
            .candidate_ms = candidate_pass_ms_ / pair_.ticks_a_pass,
            .change = candidate_pass_ms_ / baseline_pass_ms_ - 1};
  }
  TimeChange result = by_batches_of(1, risk);
  const double overall = total_ms(candidate_) / total_ms(baseline_) - 1;
  if (result.verdict != GateVerdict::kWorse && overall > threshold_) {
    // A stall that comes in fewer than half of the passes escapes their median. It shows in batches of passes.
    result = by_batches_of(std::max<std::size_t>(count() / kManyRounds, 1), risk);
    result.verdict = std::max(result.verdict, GateVerdict::kInconclusive);
  }
  if (result.verdict == GateVerdict::kInconclusive && no_more_time && count() < kManyRounds &&
      baseline_turns_ms_.size() >= kFewestTurns) {
    result.change = overall;
    result.interval = change_of_sums(baseline_turns_ms_, candidate_turns_ms_, risk);
    result.verdict = verdict_of(result.interval, threshold_);
  }
  return result;
}

TimeChange TimedRounds::worst_tick(double threshold, double risk) const {
  const std::vector<double> baseline_ms = slowest_tick_ms(baseline_);
  const std::vector<double> candidate_ms = slowest_tick_ms(candidate_);
  TimeChange result = median_change(baseline_ms, candidate_ms, risk);
  if (!result.interval && count() > 1) result.interval = change_of_sums(baseline_ms, candidate_ms, risk);
  result.baseline_ms -= kTickJitterMs;
  result.candidate_ms -= kTickJitterMs;
  // Noise only adds time, so it cannot hide a stall that comes in every pass.
  result.verdict = result.change <= threshold
                       ? GateVerdict::kPassed
                       : std::max(verdict_of(result.interval, threshold), GateVerdict::kInconclusive);
  return result;
}

}  // namespace sensebench
