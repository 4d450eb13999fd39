#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sensebench {

/// 0 for no values.
double mean_of(std::span<const double> values);

double squares_about_mean(std::span<const double> values);

/// The least value that `share` of the values do not exceed; 0 for no values.
double quantile_of(std::vector<double> values, double share);

struct Interval {
  double low = 0;
  double high = 0;
};

/// The t that Student's distribution exceeds, either way, with this chance.
double student_bound(std::size_t degrees_of_freedom, double risk);

/// Student's 95% interval for the mean of independent values. For one value, it is that value.
Interval interval_of_mean(std::span<const double> values);

}  // namespace sensebench
