#include <algorithm>
#include <set>

#include "bench/report/html/chart.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

std::vector<double> coordinates(const std::vector<Dot>& dots, double Dot::* axis) {
  std::vector<double> values(dots.size());
  std::ranges::transform(dots, values.begin(), axis);
  return values;
}

Html share_cell(const PairShare& count, bool forbidden) {
  if (count.pairs == 0) return html(R"(<td class="faint">0</td>)");
  return html(R"(<td class="{}" title="{}">{}</td>)", forbidden ? "bad" : "", counted(count.pairs, "pair"),
              percent(count.share()));
}

Html sensor_row(const RankedSensor& sensor, bool timed, bool stale, Layout& layout) {
  const std::string name = series_name(sensor);
  Html row = html("<th>{}{}", symbol(layout.series_of(name)), name);
  if (sensor.claims_exact && sensor.judged())
    row += html(sensor.accuracy().defects == 0 ? " <small>exact</small>" : R"( <small class="bad">not exact</small>)");
  if (sensor.trade_off == TradeOff::kUnbeaten) row += html(R"( <small class="good">unbeaten</small>)");
  if (sensor.trade_off == TradeOff::kTied) row += html(" <small>tied</small>");
  row += html("</th>");
  if (timed) row += html("<td>{}</td>", sensor.timing ? three_digits(sensor.ms()) : "");
  if (!sensor.judged())
    return html(R"(<tr>{}<td class="faint" colspan="{}">{}</td></tr>)", row, stale ? 4 : 3,
                sensor.score ? "no pair was perceived" : "not judged");
  for (const PairShare& count : sensor.defect_shares()) row += share_cell(count, sensor.claims_exact);
  if (stale) row += share_cell({sensor.stale(), sensor.score->judged()}, false);
  return html("<tr>{}</tr>\n", row);
}

Html trade_off_chart(std::vector<RankedSensor> sensors, bool stale, Layout& layout) {
  std::ranges::stable_partition(sensors, &RankedSensor::best_trade_off);
  DotChart chart;
  for (const RankedSensor& each : sensors) {
    if (!each.competes()) continue;
    const std::string name = series_name(each);
    chart.dots.push_back(
        {.x = each.ms(),
         .y = 100 * each.error_share(),
         .series = layout.series_of(name),
         .label = name,
         .tip = fmt::format("{}: {} ms, {}", name, three_digits(each.ms()), percent(each.error_share())),
         .ringed = each.best_trade_off()});
  }
  if (chart.dots.size() < 2) return {};
  chart.x = log_axis("mean ms a tick (log)", coordinates(chart.dots, &Dot::x));
  chart.y = linear_axis(stale ? "% of pairs wrong or stale" : "% of pairs wrong", coordinates(chart.dots, &Dot::y));
  return draw(chart);
}

Html trade_offs_of_sense(const Tables& tables, Layout& layout) {
  std::vector<RankedSensor> sensors = rank_sensors(tables);
  if (std::ranges::none_of(sensors, [](const RankedSensor& each) { return each.score.has_value(); })) return {};
  const bool timed = sensors.back().timing.has_value();
  const bool stale = std::ranges::any_of(sensors, [](const RankedSensor& each) { return each.stale() > 0; });
  const Html chart = trade_off_chart(sensors, stale, layout);
  if (sensors.size() > kMostRowsShown) std::ranges::stable_partition(sensors, &RankedSensor::best_trade_off);
  const Html more = keep_the_first(sensors);
  Html rows;
  for (const RankedSensor& sensor : sensors) rows += sensor_row(sensor, timed, stale, layout);
  return html(
      R"({}<div class="scroll"><table><tr><th>strategy</th>{}<th>missed</th><th>made up</th><th>wrong grade</th>{}</tr>)"
      "\n{}</table></div>{}",
      chart, html(timed ? "<th>ms a tick</th>" : ""), html(stale ? "<th>stale</th>" : ""), rows, more);
}

/// Its ticks are the sizes that were run, as far as their labels fit.
Axis crowd_axis(std::vector<double> crowds) {
  constexpr double kLabelShare = 0.13;
  std::ranges::sort(crowds);
  Axis axis = log_axis("agents (log)", crowds);
  axis.ticks = {crowds.front()};
  for (const double crowd : crowds) {
    if (axis.share_of(crowd) - axis.share_of(axis.ticks.back()) > kLabelShare) axis.ticks.push_back(crowd);
  }
  return axis;
}

Html scaling_of_sense(const Tables& tables, const Guide& budget, double tick_hz, Layout& layout) {
  DotChart chart{.joined = true, .guides = {budget}};
  std::set<std::string> named;
  Html legend;
  for (const TimingRow& timing : tables.timing) {
    const std::string name = series_name(timing.key, timing.threads);
    if (!named.contains(name) && named.size() == kMostRowsShown) continue;
    const double ms = timing.ms.mean;
    const std::size_t series = layout.series_of(name);
    chart.dots.push_back(
        {.x = static_cast<double>(timing.key.agents),
         .y = ms,
         .series = series,
         .tip = fmt::format("{}: {} ms at {}", name, three_digits(ms), counted(timing.key.agents, "agent"))});
    if (named.insert(name).second) legend += html("<li>{}{}</li>", symbol(series), name);
  }
  if (chart.dots.empty()) return {};
  std::vector<double> times = coordinates(chart.dots, &Dot::y);
  const double whole_frame_ms = 1000 / tick_hz;
  if (std::ranges::max(times) > whole_frame_ms / 2 && whole_frame_ms > 2 * budget.value)
    chart.guides.push_back({whole_frame_ms, fmt::format("a whole frame at {:g} Hz", tick_hz)});
  for (const Guide& guide : chart.guides) times.push_back(guide.value);
  chart.x = crowd_axis(coordinates(chart.dots, &Dot::x));
  chart.y = log_axis("mean ms a tick (log)", times);
  return html(R"({}<ul class="legend">{}</ul>)", draw(chart), legend);
}

Html tick_times_of_sense(const Tables& tables, Layout& layout) {
  std::vector<RankedSensor> sensors = rank_sensors(tables);
  std::erase_if(sensors, [](const RankedSensor& each) { return !each.timing; });
  const Html more = keep_the_first(sensors);
  SpanChart chart;
  std::vector<double> times;
  for (const RankedSensor& each : sensors) {
    const TickTimes& ms = each.timing->ms;
    times.insert(times.end(), {ms.median, ms.p99, ms.max});
    chart.spreads.push_back({.label = series_name(each),
                             .remark = fmt::format("p50 {}, p99 {} ms", three_digits(ms.median), three_digits(ms.p99)),
                             .series = layout.series_of(series_name(each)),
                             .whisker = Interval{ms.median, ms.max},
                             .box = Interval{ms.median, ms.p99},
                             .point = ms.median});
  }
  chart.x = log_axis("ms a tick (log)", times);
  return draw(chart) + more;
}

}  // namespace

Html trade_offs_section(const Tables& tables, Layout& layout) {
  const Html cards =
      layout.for_each_sense(tables, [&](const Tables& sense) { return trade_offs_of_sense(sense, layout); });
  if (tables.timing.empty())
    return section(
        "Errors", "Shares of the pairs that the rule perceives or, for those made up, that the sensor reports.", cards);
  return section("Cost against errors",
                 "Lower left is better. The best trade-offs are ringed. Times that differ by no more than the "
                 "noise count as equal.",
                 cards);
}

Html scaling_section(const Tables& tables, double tick_hz, Layout& layout) {
  Guide budget{1, "a frame budget of 1 ms"};
  for (const ReactionRow& row : tables.reactions) {
    if (row.frame_ms) budget = {*row.frame_ms, fmt::format("the frame budget, {:g} ms", *row.frame_ms)};
  }
  const Html sight = card("Sight", scaling_of_sense(tables.of_sense("sight"), budget, tick_hz, layout));
  return section("Cost against crowd size",
                 tables.by_crowd().size() > 1
                     ? "Where a line crosses the budget, one sense alone uses it up."
                     : "One crowd size was run. Several, as in --agents 1000,10000, draw lines.",
                 sight + card("Hearing", scaling_of_sense(tables.of_sense("hearing"), budget, tick_hz, layout)));
}

Html tick_times_section(const Tables& tables, Layout& layout) {
  return section(
      "Tick times", "The symbol is the median tick, the bar runs to the 99th percentile, and the line to the slowest.",
      layout.for_each_sense(tables, [&](const Tables& sense) { return tick_times_of_sense(sense, layout); }));
}

}  // namespace sensebench::page
