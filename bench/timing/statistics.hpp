#pragma once

#include <cstddef>
#include <optional>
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

/// The sign test's interval for the median of independent values, whatever their distribution. None if there are too
/// few values for so small a risk.
std::optional<Interval> interval_of_median(std::vector<double> values, double risk);

/// Student's interval for the mean of `after` less that of `before`, with a pooled variance. One of them may be a
/// single value, which makes it a prediction interval. With a single value on each side, it is the bare difference.
Interval interval_of_difference(std::span<const double> before, std::span<const double> after, double risk);

/// Student's interval for the mean of `after[i] - before[i]`, of which there must be two at least.
Interval interval_of_paired_difference(std::span<const double> before, std::span<const double> after, double risk);

/// For the sum of `after` over the sum of `before`, from two or more pairs (the ratio estimator of survey sampling).
Interval interval_of_ratio(std::span<const double> before, std::span<const double> after, double risk);

}  // namespace sensebench
