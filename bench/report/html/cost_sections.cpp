#include <algorithm>
#include <set>

#include "bench/report/html/chart.hpp"
#include "bench/report/html/contenders.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/results/merit.hpp"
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

Html contender_row(const Contender& contender, bool timed, bool stale, Layout& layout) {
  Html row = html("<th>{}{}", symbol(layout.series_of(contender.name)), contender.name);
  if (contender.claims_exact && contender.judged())
    row += html(contender.defects() == 0 ? " <small>exact</small>" : R"( <small class="bad">not exact</small>)");
  if (contender.trade_off == TradeOff::kUnbeaten) row += html(R"( <small class="good">unbeaten</small>)");
  if (contender.trade_off == TradeOff::kTied) row += html(" <small>tied</small>");
  row += html("</th>");
  if (timed) row += html("<td>{}</td>", contender.timing != nullptr ? three_digits(contender.ms()) : "");
  if (!contender.score || !contender.judged())
    return html(R"(<tr>{}<td class="faint" colspan="{}">{}</td></tr>)", row, stale ? 4 : 3,
                contender.score ? "no pair was perceived" : "not judged");
  const Score& score = *contender.score;
  const bool exact = contender.claims_exact;
  for (const PairShare& count : defect_shares(score, exact)) row += share_cell(count, exact);
  if (stale) row += share_cell({contender.stale(), score.judged()}, false);
  return html("<tr>{}</tr>\n", row);
}

Html trade_off_chart(std::vector<Contender> contenders, bool stale, Layout& layout) {
  std::ranges::stable_partition(contenders, &Contender::best_trade_off);
  DotChart chart;
  for (const Contender& each : contenders) {
    if (!each.competes()) continue;
    chart.dots.push_back(
        {.x = each.ms(),
         .y = 100 * each.error_share(),
         .series = layout.series_of(each.name),
         .label = each.name,
         .tip = fmt::format("{}: {} ms, {}", each.name, three_digits(each.ms()), percent(each.error_share())),
         .ringed = each.best_trade_off()});
  }
  if (chart.dots.size() < 2) return {};
  chart.x = log_axis("mean ms a tick (log)", coordinates(chart.dots, &Dot::x));
  chart.y = linear_axis(stale ? "% of pairs wrong or stale" : "% of pairs wrong", coordinates(chart.dots, &Dot::y));
  return draw(chart);
}

Html trade_offs_of_sense(const Tables& tables, Layout& layout) {
  std::vector<Contender> contenders = contenders_of(tables);
  if (std::ranges::none_of(contenders, [](const Contender& each) { return each.score.has_value(); })) return {};
  const bool timed = contenders.back().timing != nullptr;
  const bool stale = std::ranges::any_of(contenders, [](const Contender& each) { return each.stale() > 0; });
  const Html chart = trade_off_chart(contenders, stale, layout);
  if (contenders.size() > kMostRowsShown) std::ranges::stable_partition(contenders, &Contender::best_trade_off);
  const Html more = keep_the_first(contenders);
  Html rows;
  for (const Contender& contender : contenders) rows += contender_row(contender, timed, stale, layout);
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
  for (const Record* timing : tables.rows("timing")) {
    const std::string name = contender_name(*timing);
    if (!named.contains(name) && named.size() == kMostRowsShown) continue;
    const double ms = timing->number("tick_ms_mean").value_or(0);
    const std::size_t series = layout.series_of(name);
    chart.dots.push_back(
        {.x = static_cast<double>(timing->key.agents),
         .y = ms,
         .series = series,
         .tip = fmt::format("{}: {} ms at {}", name, three_digits(ms), counted(timing->key.agents, "agent"))});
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
  std::vector<Contender> contenders = contenders_of(tables);
  std::erase_if(contenders, [](const Contender& each) { return each.timing == nullptr; });
  const Html more = keep_the_first(contenders);
  SpanChart chart;
  std::vector<double> times;
  for (const Contender& each : contenders) {
    const auto ms = [&](const char* column) { return times.emplace_back(each.timing->number(column).value_or(0)); };
    const double median = ms("tick_ms_median");
    const double p99 = ms("tick_ms_p99");
    chart.spreads.push_back({.label = each.name,
                             .remark = fmt::format("p50 {}, p99 {} ms", three_digits(median), three_digits(p99)),
                             .series = layout.series_of(each.name),
                             .whisker = Interval{median, ms("tick_ms_max")},
                             .box = Interval{median, p99},
                             .point = median});
  }
  chart.x = log_axis("ms a tick (log)", times);
  return draw(chart) + more;
}

}  // namespace

Html trade_offs_section(const Tables& tables, Layout& layout) {
  const Html cards =
      layout.for_each_sense(tables, [&](const Tables& sense) { return trade_offs_of_sense(sense, layout); });
  if (tables.rows("timing").empty())
    return section(
        "Errors", "Shares of the pairs that the rule perceives or, for those made up, that the sensor reports.", cards);
  return section("Cost against errors",
                 "Lower left is better. The best trade-offs are ringed. Times that differ by no more than the "
                 "noise count as equal.",
                 cards);
}

Html scaling_section(const Tables& tables, double tick_hz, Layout& layout) {
  Guide budget{1, "a frame budget of 1 ms"};
  for (const Record* reaction : tables.rows("reaction")) {
    if (const std::optional<double> ms = reaction->number("frame_ms"))
      budget = {*ms, fmt::format("the frame budget, {:g} ms", *ms)};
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
