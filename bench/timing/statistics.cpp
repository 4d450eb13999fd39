#include "bench/timing/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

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

}  // namespace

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
  Interval angle{0, std::numbers::pi / 2};
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (angle.low + angle.high) / 2;
    (student_share_within(degrees_of_freedom, middle) < 1 - risk ? angle.low : angle.high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees_of_freedom)) * std::tan(angle.high);
}

Interval interval_of_mean(std::span<const double> values) {
  const double mean = mean_of(values);
  if (values.size() < 2) return {mean, mean};
  const auto count = static_cast<double>(values.size());
  const double margin =
      student_bound(values.size() - 1, 0.05) * std::sqrt(squares_about_mean(values) / (count - 1) / count);
  return {mean - margin, mean + margin};
}

}  // namespace sensebench
