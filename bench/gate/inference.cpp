#include "bench/gate/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sensebench {
namespace {

/// The chance that |t| is below sqrt(degrees) * tan(angle), by its finite series in the angle's cosine.
double student_share_within(std::size_t degrees, double angle) {
  const bool odd = degrees % 2 == 1;
  const double cosine = std::cos(angle);
  double term = odd ? cosine : 1;
  double sum = 0;
  for (std::size_t k = odd ? 3 : 2; k <= degrees; k += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(k - 1) / static_cast<double>(k);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double squares_about_mean(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

}  // namespace

std::optional<Interval> interval_of_median(std::vector<double> values, double risk) {
  // The values below the median are as many as the heads in so many tosses of a coin.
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

double student_bound(std::size_t degrees_of_freedom, double risk) {
  Interval angle{0, std::numbers::pi / 2};
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (angle.low + angle.high) / 2;
    (student_share_within(degrees_of_freedom, middle) < 1 - risk ? angle.low : angle.high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(angle.high);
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

}  // namespace sensebench
