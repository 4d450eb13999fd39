#pragma once

#include <span>
#include <string>
#include <vector>

namespace sensebench::page {

struct Axis {
  std::string title;  ///< With the unit.
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<double> ticks;

  /// From 0 at the low end to 1 at the high one, and never outside.
  double share_of(double value) const;
};

/// Between round numbers that hold all the values above 0.
Axis log_axis(std::string title, std::span<const double> values);
/// From 0.
Axis linear_axis(std::string title, std::span<const double> values);

}  // namespace sensebench::page
