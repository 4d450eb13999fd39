#include "bench/gate/paired_timing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

constexpr std::size_t kFirstRounds = 10;

/// What one pair of processes showed.
struct TimingLook {
  std::size_t rounds = 0;
  TimeChange mean;
  std::optional<TimeChange> worst;  ///< None if the candidate gave out.

  GateVerdict verdict() const { return worst ? std::max(mean.verdict, worst->verdict) : mean.verdict; }
};

TimingLook take_look(const TimedPair& pair, const TimingRules& rules, double end_s, Random& random,
                     const std::function<double()>& now_s) {
  TimedRounds rounds(pair, rules.threshold);
  std::size_t wanted = kFirstRounds;
  // Each weighing is one more chance to be wrong. The k-th takes 1 / (k (k + 1)) of the risk, and those sum to 1.
  for (std::size_t weighing = 1;; ++weighing) {
    const double risk = rules.risk / static_cast<double>(weighing * (weighing + 1));
    wanted = std::max(wanted, static_cast<std::size_t>(std::ceil(std::log2(2 / risk))));
    do {
      rounds.play_round(random);
    } while (rounds.count() < wanted && !rounds.candidate_gave_out() && now_s() < end_s);
    const bool no_more_time = now_s() >= end_s;
    TimingLook look{.rounds = rounds.count(), .mean = rounds.mean_tick(risk, no_more_time)};
    if (!rounds.candidate_gave_out()) look.worst = rounds.worst_tick(kWorstTickAllowance * rules.threshold, risk);
    if (look.verdict() != GateVerdict::kInconclusive || no_more_time) return look;
    wanted *= 2;
  }
}

std::string time_change_in_words(const TimeChange& time, const TimingLook& look) {
  if (!look.worst) return fmt::format("{} at least (too slow to wait for)", signed_percent(look.mean.change));
  if (!time.interval) return fmt::format("{} in too few rounds ({})", signed_percent(time.change), look.rounds);
  return fmt::format("{} ({} to {}, {})", signed_percent(time.change), signed_percent(time.interval->low),
                     signed_percent(time.interval->high), counted(look.rounds, "round"));
}

/// A slowdown fails once it is past the threshold by as much as the interval reaches below the estimate.
std::string what_could_be_seen(const TimeChange& first, const TimeChange& last, double threshold) {
  // Two looks that disagree show how far one can be off.
  const double lowest = last.interval ? std::min(last.interval->low, first.change) : -1;
  if (lowest <= -1) return "only a gross change could have been seen, so raise --time-limit or use fewer agents";
  const double reach = (1 + std::max(last.change, first.change)) / (1 + lowest);
  return fmt::format("it could have seen a change of {} or more; raise --time-limit, or use a quieter machine",
                     signed_percent((1 + threshold) * reach - 1));
}

GateCheck check_of_time(std::string_view figure, const std::vector<TimingLook>& looks, double threshold) {
  const bool is_worst = figure == kWorstTickFigure;
  const auto time_in = [&](const TimingLook& look) { return is_worst ? look.worst.value_or(look.mean) : look.mean; };
  const TimeChange first = time_in(looks.front());
  const bool confirmed = looks.back().verdict() == GateVerdict::kWorse;
  const GateVerdict verdict = confirmed ? first.verdict : std::min(first.verdict, GateVerdict::kInconclusive);

  std::string message =
      fmt::format("its {} changed by {}", is_worst ? "worst tick" : "time", time_change_in_words(first, looks.front()));
  if (looks.size() > 1)
    message += ", and in fresh processes by " + time_change_in_words(time_in(looks.back()), looks.back());
  message += fmt::format(", against a threshold of {}", signed_percent(threshold));
  if (verdict == GateVerdict::kInconclusive)
    message += "; " + what_could_be_seen(first, time_in(looks.back()), threshold);
  return {.figure = std::string(figure),
          .unit = "ms",
          .before = first.baseline_ms,
          .after = first.candidate_ms,
          .change = first.change,
          .interval = first.interval,
          .samples = looks.front().rounds,
          .verdict = verdict,
          .message = message};
}

}  // namespace

std::vector<GateCheck> compare_times(const std::function<TimedPair()>& start, const TimingRules& rules,
                                     const std::function<double()>& now_s) {
  const double start_s = now_s();
  Random random(rules.seed);
  std::vector looks{take_look(start(), rules, start_s + rules.limit_s / 2, random, now_s)};
  // A process can be slow all its life, by where its memory happens to lie. No number of rounds would show that.
  if (looks.front().verdict() == GateVerdict::kWorse)
    looks.push_back(take_look(start(), rules, start_s + rules.limit_s, random, now_s));

  std::vector checks{check_of_time(kTimeFigure, looks, rules.threshold)};
  if (looks.front().worst)
    checks.push_back(check_of_time(kWorstTickFigure, looks, kWorstTickAllowance * rules.threshold));
  return checks;
}

}  // namespace sensebench
