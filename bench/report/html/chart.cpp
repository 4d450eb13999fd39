#include "bench/report/html/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "bench/text/numbers.hpp"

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

namespace {

constexpr double kChartWidth = 460;
constexpr double kLetterWidth = 7;  ///< Ample, as the font is the reader's.

struct Patch {
  double left;
  double top;
  double right;
  double bottom;

  bool overlaps(const Patch& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

double along(const Axis& axis, double value, double from, double to) {
  return std::lerp(from, to, axis.share_of(value));
}

std::string tick_text(double value) {
  return value >= 1000 ? with_commas(static_cast<std::uint64_t>(std::llround(value))) : fmt::format("{:g}", value);
}

std::string shortened(const std::string& text, std::size_t most) {
  if (text.size() <= most) return text;
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80) --most;
  return text.substr(0, most) + "…";
}

Html symbol_at(std::size_t series, double x, double y, std::string_view tip) {
  // Five shapes and seven colours give 35 different symbols.
  constexpr std::array kShapes{"m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "m-4.5-4.5h9v9h-9z",
                               "m0-6.5l6.5 6.5-6.5 6.5-6.5-6.5z", "m0-6l6 11h-12z", "m0 6l6-11h-12z"};
  return html(R"(<path class="dot s{}" d="M{:.1f} {:.1f}{}">{}</path>)", series % 7, x, y,
              kShapes[series % kShapes.size()], tip.empty() ? Html{} : html("<title>{}</title>", tip));
}

Html stroke(std::string_view style, const Patch& ends) {
  return html(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", style, ends.left, ends.top, ends.right,
              ends.bottom);
}

Html words(std::string_view style, double x, double y, std::string_view text) {
  return html(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style, x, y, text);
}

Html bottom_axis(const Axis& axis, const Patch& plot) {
  Html svg;
  for (const double tick : axis.ticks) {
    const double x = along(axis, tick, plot.left, plot.right);
    svg += stroke("grid", {x, plot.top, x, plot.bottom}) + words("tick middle", x, plot.bottom + 17, tick_text(tick));
  }
  return svg + words("axis middle", (plot.left + plot.right) / 2, plot.bottom + 36, axis.title);
}

Html left_axis(const Axis& axis, const Patch& plot) {
  Html svg;
  for (const double tick : axis.ticks) {
    const double y = along(axis, tick, plot.bottom, plot.top);
    svg += stroke("grid", {plot.left, y, plot.right, y}) + words("tick end", plot.left - 10, y + 4, tick_text(tick));
  }
  return svg + words("axis", 2, 13, axis.title);
}

Html framed(const Html& body, const Patch& plot, const std::string& description) {
  return html("<svg class=\"chart\" viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">{}</svg>\n", kChartWidth,
              plot.bottom + 42, description, body);
}

/// Puts a label beside a point, if some side of it is free.
Html place_label(const Dot& dot, double x, double y, const Patch& plot, std::vector<Patch>& taken) {
  const std::string text = shortened(dot.label, 34);
  const double width = kLetterWidth * static_cast<double>(text.size());
  const std::array<std::pair<double, double>, 8> offsets{{{12, -7},
                                                          {-width / 2, -26},
                                                          {-width - 12, -7},
                                                          {-4, -26},
                                                          {4 - width, -26},
                                                          {-width / 2, 12},
                                                          {-width / 2, -42},
                                                          {-width / 2, -58}}};
  for (const auto& [right, down] : offsets) {
    const Patch patch{x + right, y + down, x + right + width, y + down + 14};
    if (patch.left < plot.left || patch.right > kChartWidth || patch.top < 18 || patch.bottom > plot.bottom + 8)
      continue;
    if (std::ranges::any_of(taken, [&](const Patch& other) { return patch.overlaps(other); })) continue;
    taken.push_back(patch);
    const Html leader = down < -30 ? stroke("leader", {x, y - 10, x, patch.bottom}) : Html{};
    const bool before = right < -width / 2 - 1;
    const bool after = right > -width / 2 + 1;
    return leader + words(before ? "label end" : (after ? "label" : "label middle"),
                          before ? patch.right : (after ? patch.left : x), patch.bottom - 3, text);
  }
  return {};
}

/// `dots` are in pixels.
Html lines_between(std::vector<Dot> dots, bool joined) {
  std::ranges::stable_sort(dots, {}, &Dot::x);
  std::map<std::size_t, const Dot*> last;
  Html svg;
  for (const Dot& dot : dots) {
    if (!joined && !dot.ringed) continue;
    const Dot* before = std::exchange(last[joined ? dot.series : 0], &dot);
    if (before == nullptr) continue;
    svg += joined
               ? stroke(fmt::format("line s{}", dot.series % 7), {before->x, before->y, dot.x, dot.y})
               : html(R"(<path class="steps" d="M{:.1f} {:.1f}H{:.1f}V{:.1f}"/>)", before->x, before->y, dot.x, dot.y);
  }
  return svg;
}

}  // namespace

Html symbol(std::size_t series) {
  return html(R"(<svg class="symbol" viewBox="-8 -8 16 16" aria-hidden="true">{}</svg>)", symbol_at(series, 0, 0, ""));
}

Html draw(const DotChart& chart) {
  if (chart.dots.empty()) return {};
  constexpr Patch kPlot{54, 34, kChartWidth - 26, 260};
  Html svg = bottom_axis(chart.x, kPlot) + left_axis(chart.y, kPlot);
  std::vector<Patch> taken;
  Html guide_labels;  // These go over the lines.
  for (const auto& [value, label] : chart.guides) {
    const double y = along(chart.y, value, kPlot.bottom, kPlot.top);
    svg += stroke("guide", {kPlot.left, y, kPlot.right, y});
    guide_labels += words("note", kPlot.left + 4, y - 5, label);
    taken.push_back({kPlot.left, y - 16, kPlot.left + kLetterWidth * static_cast<double>(label.size()), y});
  }
  std::vector<Dot> dots = chart.dots;
  for (Dot& dot : dots) {
    dot.x = along(chart.x, dot.x, kPlot.left, kPlot.right);
    dot.y = along(chart.y, dot.y, kPlot.bottom, kPlot.top);
    taken.push_back({dot.x - 8, dot.y - 8, dot.x + 8, dot.y + 8});
  }
  svg += lines_between(dots, chart.joined) + guide_labels;
  for (const Dot& dot : dots) {
    if (dot.ringed) svg += html(R"(<circle class="ring" cx="{:.1f}" cy="{:.1f}" r="10"/>)", dot.x, dot.y);
    svg += symbol_at(dot.series, dot.x, dot.y, dot.tip);
    if (!dot.label.empty()) svg += place_label(dot, dot.x, dot.y, kPlot, taken);
  }
  return framed(svg, kPlot, chart.y.title + " against " + chart.x.title);
}

Html draw(const SpanChart& chart) {
  if (chart.spreads.empty()) return {};
  constexpr double kRowHeight = 40;
  const double top = chart.guides.empty() ? 2 : 20;
  const Patch plot{22, top, kChartWidth - 26, top + kRowHeight * static_cast<double>(chart.spreads.size())};
  const auto x_of = [&](double value) { return along(chart.x, value, plot.left, plot.right); };
  Html svg = bottom_axis(chart.x, plot);
  if (chart.band) {
    svg += html(R"(<path class="band" d="M{:.1f} {}H{:.1f}V{}H{:.1f}z"/>)", x_of(chart.band->low), plot.top,
                x_of(chart.band->high), plot.bottom, x_of(chart.band->low));
  }
  for (const auto& [value, label] : chart.guides) {
    const double x = x_of(value);
    if (!chart.band) svg += stroke("guide", {x, plot.top, x, plot.bottom});
    svg += words("note middle", std::clamp(x, 80.0, kChartWidth - 80), 13, label);
  }
  double y = plot.top;
  for (const Spread& spread : chart.spreads) {
    const std::size_t room = 60 - std::min<std::size_t>(spread.remark.size(), 40);
    svg += words("label", 2, y + 15, shortened(spread.label, room));
    svg += words(spread.failed ? "label end bad" : "tick end", kChartWidth - 2, y + 15, spread.remark);
    for (const auto& [style, span] : {std::pair("whisker", spread.whisker), std::pair("box", spread.box)}) {
      if (span)
        svg += stroke(fmt::format("{} s{}", style, spread.series % 7),
                      {x_of(span->low), y + 28, x_of(span->high), y + 28});
    }
    if (spread.point) svg += symbol_at(spread.series, x_of(*spread.point), y + 28, three_digits(*spread.point));
    y += kRowHeight;
  }
  return framed(svg, plot, chart.x.title + ", for each strategy");
}

}  // namespace sensebench::page
