#include "bench/report/html/axis.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sensebench::page {

double Axis::share_of(double value) const {
  const double held = std::clamp(value, low, high);
  return logarithmic ? std::log(held / low) / std::log(high / low) : (held - low) / (high - low);
}

Axis log_axis(std::string title, std::span<const double> values) {
  std::vector<double> powers;
  for (const double value : values) {
    if (value > 0) powers.push_back(std::log10(std::max(value, 1e-9)));
  }
  if (powers.empty()) powers.push_back(0);
  const auto [least, most] = std::ranges::minmax(powers);
  constexpr double kLeastSpan = 0.5;
  const double margin = std::max((most - least) * 0.08, (kLeastSpan - (most - least)) / 2) + 0.04;
  Axis axis{std::move(title), std::pow(10, least - margin), std::pow(10, most + margin), true};

  const double span = most - least + 2 * margin;
  std::vector<double> factors{1};
  if (span < 2.2) factors = span < 1 ? std::vector<double>{1, 2, 3, 5, 7} : std::vector<double>{1, 2, 5};
  const int stride = static_cast<int>(span / 7) + 1;
  for (int power = static_cast<int>(std::floor(least - margin)); power <= most + margin; power += stride) {
    for (const double factor : factors) {
      const double tick = factor * std::pow(10, power);
      if (tick >= axis.low && tick <= axis.high) axis.ticks.push_back(tick);
    }
  }
  return axis;
}

Axis linear_axis(std::string title, std::span<const double> values) {
  double most = values.empty() ? 0 : std::ranges::max(values);
  if (most < 1e-9) most = 1;
  const double power = std::pow(10, std::floor(std::log10(most / 5)));
  double step = 10 * power;
  for (const double factor : {5.0, 2.0, 1.0}) {
    if (most <= 5 * factor * power) step = factor * power;
  }
  const int steps = static_cast<int>(std::ceil(most / step));
  Axis axis{std::move(title), 0, steps * step};
  for (int i = 0; i <= steps; ++i) axis.ticks.push_back(i * step);
  return axis;
}

}  // namespace sensebench::page
