#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bench/timing/statistics.hpp"

// The confidence intervals on which the gate's verdicts rest. `risk` is the two-sided significance level.

namespace sensebench {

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
