#include <algorithm>
#include <set>

#include "bench/report/html/chart.hpp"
#include "bench/report/html/contenders.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/report/terminal/budget_report.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

Spread reaction_spread(const Record& row, Layout& layout) {
  const std::string name = sensor_name(row.key);
  Spread spread{.label = name, .series = layout.series_of(name), .point = row.number("reaction_s_p50")};
  if (spread.point) {
    spread.whisker = {row.number("reaction_s_min").value_or(0), row.number("reaction_s_max").value_or(0)};
    spread.box = {*spread.point, row.number("reaction_s_p99").value_or(0)};
  }
  for (const Outcome outcome : kBadOutcomes) {
    const std::uint64_t count = row.count(name_of(outcome));
    if (count == 0) continue;
    spread.remark += fmt::format("{}{} {}", spread.failed ? ", " : "", with_commas(count), name_of(outcome));
    spread.failed = true;
  }
  if (!spread.failed)
    spread.remark = row.count("episodes") == 0 ? "no episodes" : with_commas(row.count("in_time")) + " in time";
  return spread;
}

Html reactions_of_sense(const Tables& tables, Layout& layout) {
  std::vector<const Record*> rows = tables.rows("reaction");
  if (rows.empty()) return {};
  std::set<RowKey> keys;  // There is a row for each number of threads, and reactions do not depend on it.
  std::erase_if(rows, [&](const Record* row) { return !keys.insert(row->key).second; });
  const Html more = keep_the_first(rows);
  const Interval window{rows.front()->number("window_s_low").value_or(0),
                        rows.front()->number("window_s_high").value_or(0)};
  SpanChart chart{
      .band = window,
      .guides = {{(window.low + window.high) / 2, fmt::format("window: {:g} to {:g} s", window.low, window.high)}}};
  std::vector<double> times{1.2 * window.high};
  for (const Record* row : rows) {
    chart.spreads.push_back(reaction_spread(*row, layout));
    times.push_back(row->number("reaction_s_max").value_or(0));
  }
  chart.x = linear_axis(rows.front()->text("basis") + " reaction time, s", times);
  return draw(chart) + more;
}

/// The rows that were held against a frame budget.
Html frame_costs(const Tables& tables, Layout& layout) {
  std::vector<const Record*> rows = tables.rows("reaction");
  std::erase_if(rows, [](const Record* row) { return row->text("frame_verdict").empty() || !row->number("frame_ms"); });
  if (rows.empty()) return {};
  const Html more = keep_the_first(rows);
  const double budget_ms = rows.front()->number("frame_ms").value_or(0);
  SpanChart chart{.guides = {{budget_ms, fmt::format("the frame budget, {:g} ms", budget_ms)}}};
  std::vector<double> times{budget_ms};
  for (const Record* row : rows) {
    const auto ms = [&](const char* column) { return times.emplace_back(row->number(column).value_or(0)); };
    const std::string name = contender_name(*row);
    const double p99 = ms("tick_ms_p99");
    chart.spreads.push_back({.label = name,
                             .remark = fmt::format("{} ms, {}", three_digits(p99), row->text("frame_verdict")),
                             .failed = row->text("frame_verdict") == name_of(FrameVerdict::kBroken),
                             .series = layout.series_of(name),
                             .box = Interval{ms("tick_ms_p99_low"), ms("tick_ms_p99_high")},
                             .point = p99});
  }
  chart.x = log_axis("p99 of ms a tick, with its interval (log)", times);
  return card("With awareness, against the frame budget", draw(chart) + more);
}

Html capacities_of_sense(const Tables& tables, Layout& layout) {
  std::vector<const Record*> rows = tables.rows("capacity");
  std::ranges::stable_sort(rows, std::greater{}, [](const Record* row) { return row->key.agents; });
  const Html more = keep_the_first(rows);
  SpanChart chart;
  std::vector<double> crowds;
  for (const Record* row : rows) {
    const double agents = crowds.emplace_back(row->key.agents);
    const std::string name = contender_name(*row);
    chart.spreads.push_back({.label = name,
                             .remark = fmt::format("{} ({})", capacity_text(row->key.agents, row->text("limited_by")),
                                                   row->text("limited_by")),
                             .series = layout.series_of(name),
                             .box = Interval{0, agents},
                             .point = agents});
  }
  chart.x = linear_axis(rows.empty() ? "" : fmt::format("agents in {} ms", rows.front()->text("frame_ms")), crowds);
  return draw(chart) + more;
}

}  // namespace

Html reactions_section(const Tables& tables, Layout& layout) {
  const Html senses =
      layout.for_each_sense(tables, [&](const Tables& sense) { return reactions_of_sense(sense, layout); });
  const Html frames = layout.for_each_crowd(tables, [&](const Tables& crowd) { return frame_costs(crowd, layout); });
  return section("Reaction times",
                 "In simulated time. The line runs from the fastest to the slowest, and the bar from the median to the "
                 "99th percentile.",
                 senses) +
         section("Frame budget", "It holds when the whole interval is to the left of the line.", frames);
}

Html capacity_section(const Tables& tables, Layout& layout) {
  Html cards;
  for (const auto& [sense, title] : {std::pair("sight", "Sight"), {"hearing", "Hearing"}, {"both", "Both senses"}})
    cards += card(title, capacities_of_sense(tables.of_sense(sense), layout));
  return section("Capacity", "How many agents react in time and fit the frame budget, and what stopped the search.",
                 cards);
}

}  // namespace sensebench::page
