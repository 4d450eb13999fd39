#include "bench/timing/statistics.hpp"

#include <algorithm>
#include <cmath>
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

}  // namespace sensebench
