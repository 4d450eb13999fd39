#include "bench/measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace sensebench {
namespace {

/// The 97.5th percentile of Student's t: from a table, and then by the Cornish-Fisher series, good to three digits.
double student_t(std::size_t degrees_of_freedom) {
  constexpr std::array kTable{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  if (degrees_of_freedom <= kTable.size()) return kTable[degrees_of_freedom - 1];
  const auto n = static_cast<double>(degrees_of_freedom);
  return 1.95996 + 2.37227 / n + 2.8225 / (n * n) + 2.5558 / (n * n * n);
}

}  // namespace

double mean_of(std::span<const double> values) {
  return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double rank = std::max(std::ceil(share * static_cast<double>(values.size()) - 1e-9), 1.0);
  const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

Interval interval_of_mean(std::span<const double> values) {
  const double mean = mean_of(values);
  if (values.size() < 2) return {mean, mean};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const auto count = static_cast<double>(values.size());
  const double margin = student_t(values.size() - 1) * std::sqrt(squares / (count - 1) / count);
  return {mean - margin, mean + margin};
}

}  // namespace sensebench
