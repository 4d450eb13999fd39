#include "bench/timing/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace sensebench {

double mean_of(std::span<const double> values) {
  return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double squares_about_mean(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double rank = std::max(std::ceil(share * static_cast<double>(values.size()) - 1e-9), 1.0);
  const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

double student_bound(std::size_t degrees_of_freedom, double risk) {
  return quantile(complement(boost::math::students_t(static_cast<double>(degrees_of_freedom)), risk / 2));
}

Interval interval_of_mean(std::span<const double> values, double risk) {
  const double mean = mean_of(values);
  if (values.size() < 2) return {mean, mean};
  const auto count = static_cast<double>(values.size());
  const double margin =
      student_bound(values.size() - 1, risk) * std::sqrt(squares_about_mean(values) / (count - 1) / count);
  return {mean - margin, mean + margin};
}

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
