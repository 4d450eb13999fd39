#include "bench/timing/frame_cost.hpp"

#include <algorithm>
#include <cmath>

namespace sensebench {
namespace {

/// The 95% interval of a p99 whatever the distribution: the number of values below it is binomial.
Interval interval_of_p99(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double margin = 1.96 * std::sqrt(0.99 * 0.01 / count);
  return {quantile_of(values, 0.99 - margin), quantile_of(values, std::min(0.99 + margin + 1 / count, 1.0))};
}

}  // namespace

FrameCost frame_cost_of(std::span<const Timing* const> senses) {
  std::vector<double> all;
  std::vector<double> p99s;
  for (std::size_t pass = 0; pass < senses.front()->repetitions.size(); ++pass) {
    std::vector<double> ms(senses.front()->repetitions[pass].tick_ms.size());
    for (const Timing* sense : senses) {
      const Repetition& repetition = sense->repetitions[pass];
      for (std::size_t tick = 0; tick < ms.size(); ++tick)
        ms[tick] += repetition.tick_ms[tick] + repetition.awareness_ms[tick];
    }
    all.insert(all.end(), ms.begin(), ms.end());
    if (ms.size() >= kTicksForAP99 / 10) p99s.push_back(quantile_of(ms, 0.99));
  }
  FrameCost cost{.threads = senses.front()->threads,
                 .ticks = all.size(),
                 .mean = mean_of(all),
                 .p99 = quantile_of(all, 0.99),
                 .p99_interval = interval_of_p99(all)};
  // That interval takes ticks to be independent. A machine's moods last longer, and show between repetitions.
  for (const double p99 : p99s)
    cost.p99_interval = {std::min(cost.p99_interval.low, p99), std::max(cost.p99_interval.high, p99)};
  return cost;
}

}  // namespace sensebench
