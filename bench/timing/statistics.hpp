#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sensebench {

/// 0 for no values.
double mean_of(std::span<const double> values);

double squares_about_mean(std::span<const double> values);

/// The nearest-rank quantile: the least value that `share` of the values do not exceed; 0 for no values.
double quantile_of(std::vector<double> values, double share);

struct Interval {
  double low = 0;
  double high = 0;
};

/// The two-sided critical value of Student's t, at the significance level `risk`.
double student_bound(std::size_t degrees_of_freedom, double risk);

/// Student's confidence interval for the mean of independent values. For one value, it is that value.
Interval interval_of_mean(std::span<const double> values, double risk = 0.05);

}  // namespace sensebench
