#include "bench/gate/duel.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "bench/gate/inference.hpp"
#include "bench/report/numbers.hpp"
#include "core/base/random.hpp"

namespace sensebench {
namespace {

/// Long enough for a side to have the caches to itself, and short against the drift of a machine.
constexpr double kTurnS = 0.005;
/// Rounds are cut down so that about this many fit in the time limit.
constexpr double kRoundsInLimit = 80;
constexpr std::size_t kFirstRounds = 10;
constexpr double kShortestMs = 1e-6;

/// A round is a whole pass if time allows, so that a cost that falls on a few ticks is in every round.
struct RoundPlan {
  std::uint32_t ticks = 2;
  std::uint32_t blocks = 1;  ///< Of four turns each: ABBA or BAAB.
};

RoundPlan plan_rounds(const Duel& duel, double limit_s, const std::function<double()>& now_s) {
  const double start_s = now_s();
  duel.play_old(2);
  duel.play_new(2);
  const double both_tick_s = std::max((now_s() - start_s) / 2, 1e-9);
  const double ticks = std::max(std::min<double>(limit_s / kRoundsInLimit / both_tick_s, duel.ticks_a_pass), 2.0);
  const double blocks = std::clamp(ticks * both_tick_s / (4 * kTurnS), 1.0, std::floor(ticks / 2));
  return {static_cast<std::uint32_t>(ticks), static_cast<std::uint32_t>(blocks)};
}

struct Rounds {
  std::vector<double> old_ms;
  std::vector<double> new_ms;
  std::vector<double> log_ratios;

  void play(const Duel& duel, const RoundPlan& plan, Random& random) {
    double old_sum = 0;
    double new_sum = 0;
    bool old_first = false;
    const std::uint64_t halves = 2ULL * plan.blocks;
    for (std::uint64_t half = 0; half < halves; ++half) {
      const auto ticks = static_cast<std::uint32_t>(plan.ticks * (half + 1) / halves - plan.ticks * half / halves);
      old_first = half % 2 == 0 ? random.chance(0.5) : !old_first;
      if (old_first) old_sum += duel.play_old(ticks);
      new_sum += duel.play_new(ticks);
      if (!old_first) old_sum += duel.play_old(ticks);
    }
    old_ms.push_back(std::max(old_sum / plan.ticks, kShortestMs));
    new_ms.push_back(std::max(new_sum / plan.ticks, kShortestMs));
    log_ratios.push_back(std::log(new_ms.back() / old_ms.back()));
  }

  DuelLook weigh(double threshold, double risk) const {
    DuelLook look{.rounds = log_ratios.size(),
                  .old_ms = quantile_of(old_ms, 0.5),
                  .new_ms = quantile_of(new_ms, 0.5),
                  .change = std::expm1(quantile_of(log_ratios, 0.5))};
    const std::optional<Interval> logs = interval_of_median(log_ratios, risk);
    if (!logs) return look;
    look.interval = {std::expm1(logs->low), std::expm1(logs->high)};
    if (look.interval->high < threshold)
      look.verdict = logs->high < -std::log1p(threshold) ? GateVerdict::kBetter : GateVerdict::kPassed;
    if (look.interval->low > threshold) look.verdict = GateVerdict::kWorse;
    return look;
  }
};

DuelLook take_look(const Duel& duel, const DuelRules& rules, double end_s, Random& random,
                   const std::function<double()>& now_s) {
  const RoundPlan plan = plan_rounds(duel, rules.limit_s, now_s);
  Rounds rounds;
  std::size_t wanted = kFirstRounds;
  // Each weighing is one more chance to be wrong. The k-th takes 1 / (k (k + 1)) of the risk, and those sum to 1.
  for (std::size_t weighing = 1;; ++weighing) {
    const double risk = rules.risk / static_cast<double>(weighing * (weighing + 1));
    wanted = std::max(wanted, static_cast<std::size_t>(std::ceil(std::log2(2 / risk))));
    do {
      rounds.play(duel, plan, random);
    } while (rounds.log_ratios.size() < wanted && now_s() < end_s);
    const DuelLook look = rounds.weigh(rules.threshold, risk);
    if (look.verdict != GateVerdict::kInconclusive || now_s() >= end_s) return look;
    wanted *= 2;
  }
}

std::string look_in_words(const DuelLook& look) {
  if (!look.interval) return fmt::format("{} in too few rounds ({})", signed_percent(look.change), look.rounds);
  return fmt::format("{} ({} to {}, {} rounds)", signed_percent(look.change), signed_percent(look.interval->low),
                     signed_percent(look.interval->high), look.rounds);
}

/// A slowdown fails once it is past the threshold by as much as the interval reaches below the median.
std::string what_could_be_seen(const DuelResult& result, double threshold) {
  const DuelLook& last = result.looks.back();
  if (!last.interval) return "no size of change could have been seen, so raise --time-limit or use fewer agents";
  // Two looks that disagree show how far one can be off.
  const double lowest = std::min(last.interval->low, result.looks.front().change);
  const double reach = (1 + std::max(last.change, result.looks.front().change)) / (1 + lowest);
  return fmt::format("it could have seen a change of {} or more; raise --time-limit, or use a quieter machine",
                     signed_percent((1 + threshold) * reach - 1));
}

}  // namespace

DuelResult fight_duel(const std::function<Duel()>& start, const DuelRules& rules,
                      const std::function<double()>& now_s) {
  const double start_s = now_s();
  Random random(rules.seed);
  DuelResult result;
  result.looks.push_back(take_look(start(), rules, start_s + rules.limit_s / 2, random, now_s));
  result.verdict = result.looks.front().verdict;
  if (result.verdict != GateVerdict::kWorse) return result;
  // A process can be slow all its life, by where its memory happens to lie. No number of rounds would show that.
  result.looks.push_back(take_look(start(), rules, start_s + rules.limit_s, random, now_s));
  if (result.looks.back().verdict != GateVerdict::kWorse) result.verdict = GateVerdict::kInconclusive;
  return result;
}

GateCheck check_of_duel(const DuelResult& result, const DuelRules& rules) {
  const DuelLook& first = result.looks.front();
  std::string message = "its time changed by " + look_in_words(first);
  if (result.looks.size() > 1) message += ", and in fresh processes by " + look_in_words(result.looks.back());
  message += fmt::format(", against a threshold of {}", signed_percent(rules.threshold));
  if (result.verdict == GateVerdict::kInconclusive) message += "; " + what_could_be_seen(result, rules.threshold);
  return {.figure = std::string(kTimeFigure),
          .unit = "ms",
          .before = first.old_ms,
          .after = first.new_ms,
          .change = first.change,
          .interval = first.interval,
          .samples = first.rounds,
          .verdict = result.verdict,
          .message = message};
}

}  // namespace sensebench
