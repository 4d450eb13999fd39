#include "bench/gate/inference.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>

namespace sensebench {

std::optional<Interval> interval_of_median(std::vector<double> values, double risk) {
  // The number of values below the median is binomial, like the heads in `count` coin tosses. This sums its tail.
  const auto count = static_cast<double>(values.size());
  std::size_t rank = 0;
  double log_chance = -count * std::numbers::ln2;
  for (double tail = std::exp(log_chance); tail <= risk / 2; tail += std::exp(log_chance)) {
    const auto heads = static_cast<double>(rank++);
    log_chance += std::log((count - heads) / (heads + 1));
  }
  if (rank == 0) return std::nullopt;
  std::ranges::sort(values);
  return Interval{values[rank - 1], values[values.size() - rank]};
}

Interval interval_of_difference(std::span<const double> before, std::span<const double> after, double risk) {
  const double difference = mean_of(after) - mean_of(before);
  const std::size_t degrees = before.size() + after.size() - 2;
  if (degrees == 0) return {difference, difference};
  const double variance = (squares_about_mean(before) + squares_about_mean(after)) / static_cast<double>(degrees);
  const double weight = 1 / static_cast<double>(before.size()) + 1 / static_cast<double>(after.size());
  const double margin = student_bound(degrees, risk) * std::sqrt(variance * weight);
  return {difference - margin, difference + margin};
}

Interval interval_of_paired_difference(std::span<const double> before, std::span<const double> after, double risk) {
  std::vector<double> differences(before.size());
  std::ranges::transform(after, before, differences.begin(), std::minus{});
  return interval_of_mean(differences, risk);
}

Interval interval_of_ratio(std::span<const double> before, std::span<const double> after, double risk) {
  const double ratio = mean_of(after) / mean_of(before);
  std::vector<double> predicted(before.size());
  std::ranges::transform(before, predicted.begin(), [&](double value) { return ratio * value; });
  const double margin = interval_of_paired_difference(predicted, after, risk).high / mean_of(before);
  return {ratio - margin, ratio + margin};
}

}  // namespace sensebench
