#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/report/html/html.hpp"
#include "bench/timing/statistics.hpp"

// Charts as inline SVG, which the page's style colours for light and dark.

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

/// A series has a colour and a shape by its number, so that no reader depends on the colour. This one is for text.
Html symbol(std::size_t series);

/// A value that is marked across a chart.
struct Guide {
  double value = 0;
  std::string label;
};

struct Dot {
  double x = 0;
  double y = 0;
  std::size_t series = 0;
  std::string label;  ///< Shown where there is room; earlier dots choose first.
  std::string tip;
  bool ringed = false;
};

struct DotChart {
  Axis x;
  Axis y;
  std::vector<Dot> dots;
  bool joined = false;  ///< Each series by a line. Otherwise, steps join the ringed dots.
  std::vector<Guide> guides;
};
Html draw(const DotChart& chart);

/// A row of a SpanChart: a whisker, a box on it, and the series' symbol.
struct Spread {
  std::string label;
  std::string remark;
  bool failed = false;
  std::size_t series = 0;
  std::optional<Interval> whisker;
  std::optional<Interval> box;
  std::optional<double> point;
};

struct SpanChart {
  Axis x;
  std::vector<Spread> spreads;
  std::optional<Interval> band;
  std::vector<Guide> guides;
};
Html draw(const SpanChart& chart);

}  // namespace sensebench::page
