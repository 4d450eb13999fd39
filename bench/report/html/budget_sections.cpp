#include <algorithm>

#include "bench/report/html/chart.hpp"
#include "bench/report/html/sections.hpp"
#include "bench/report/terminal/budget_report.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench::page {
namespace {

Spread reaction_spread(const ReactionRow& row, Layout& layout) {
  const std::string name = sensor_name(row.key);
  Spread spread{.label = name, .series = layout.series_of(name), .point = row.reaction_s_p50};
  if (spread.point) {
    spread.whisker = {row.reaction_s_min.value_or(0), row.reaction_s_max.value_or(0)};
    spread.box = {*spread.point, row.reaction_s_p99.value_or(0)};
  }
  for (const Outcome outcome : kBadOutcomes) {
    if (row[outcome] == 0) continue;
    spread.remark += fmt::format("{}{} {}", spread.failed ? ", " : "", with_commas(row[outcome]), name_of(outcome));
    spread.failed = true;
  }
  if (!spread.failed)
    spread.remark = row.episodes == 0 ? "no episodes" : with_commas(row[Outcome::kInTime]) + " in time";
  return spread;
}

Html reactions_of_sense(const Tables& tables, Layout& layout) {
  std::vector<ReactionRow> rows = first_of_each_key(tables.reactions);
  if (rows.empty()) return {};
  const Html more = keep_the_first(rows);
  const Interval window = rows.front().window_s;
  SpanChart chart{
      .band = window,
      .guides = {{(window.low + window.high) / 2, fmt::format("window: {:g} to {:g} s", window.low, window.high)}}};
  std::vector<double> times{1.2 * window.high};
  for (const ReactionRow& row : rows) {
    chart.spreads.push_back(reaction_spread(row, layout));
    times.push_back(row.reaction_s_max.value_or(0));
  }
  chart.x = linear_axis(rows.front().basis + " reaction time, s", times);
  return draw(chart) + more;
}

/// The rows that were checked against a frame budget.
Html frame_costs(std::vector<ReactionRow> rows, Layout& layout) {
  std::erase_if(rows,
                [](const ReactionRow& row) { return row.frame_verdict() == FrameVerdict::kNotAsked || !row.frame_ms; });
  if (rows.empty()) return {};
  const Html more = keep_the_first(rows);
  const double budget_ms = *rows.front().frame_ms;
  SpanChart chart{.guides = {{budget_ms, fmt::format("the frame budget, {:g} ms", budget_ms)}}};
  std::vector<double> times{budget_ms};
  for (const ReactionRow& row : rows) {
    const FrameCost& cost = *row.cost;
    const std::string name = series_name(row.key, cost.threads);
    times.insert(times.end(), {cost.p99, cost.p99_interval.low, cost.p99_interval.high});
    chart.spreads.push_back({.label = name,
                             .remark = fmt::format("{} ms, {}", three_digits(cost.p99), name_of(cost.verdict)),
                             .failed = cost.verdict == FrameVerdict::kBroken,
                             .series = layout.series_of(name),
                             .box = cost.p99_interval,
                             .point = cost.p99});
  }
  chart.x = log_axis("p99 of ms a tick, with its interval (log)", times);
  return card("With awareness, against the frame budget", draw(chart) + more);
}

Html capacities_of_sense(std::vector<CapacityRow> rows, Layout& layout) {
  std::ranges::stable_sort(rows, std::greater{}, [](const CapacityRow& row) { return row.key.agents; });
  const Html more = keep_the_first(rows);
  SpanChart chart;
  std::vector<double> crowds;
  for (const CapacityRow& row : rows) {
    const double agents = crowds.emplace_back(row.key.agents);
    const std::string name = series_name(row.key, row.cost ? row.cost->threads : 1);
    chart.spreads.push_back(
        {.label = name,
         .remark = fmt::format("{} ({})", capacity_text(row.key.agents, row.limited_by), row.limited_by),
         .series = layout.series_of(name),
         .box = Interval{0, agents},
         .point = agents});
  }
  chart.x = linear_axis(rows.empty() ? "" : fmt::format("agents in {} ms", Cell(rows.front().frame_ms).text()), crowds);
  return draw(chart) + more;
}

}  // namespace

Html reactions_section(const Tables& tables, Layout& layout) {
  const Html senses =
      layout.for_each_sense(tables, [&](const Tables& sense) { return reactions_of_sense(sense, layout); });
  const Html frames =
      layout.for_each_crowd(tables, [&](const Tables& crowd) { return frame_costs(crowd.reactions, layout); });
  return section("Reaction times",
                 "In simulated time. The line runs from the fastest to the slowest, and the bar from the median to the "
                 "99th percentile.",
                 senses) +
         section("Frame budget", "It holds when the whole interval is to the left of the line.", frames);
}

Html capacity_section(const Tables& tables, Layout& layout) {
  Html cards;
  for (const auto& [sense, title] : {std::pair("sight", "Sight"), {"hearing", "Hearing"}, {"both", "Both senses"}})
    cards += card(title, capacities_of_sense(tables.of_sense(sense).capacities, layout));
  return section("Capacity", "How many agents react in time and fit the frame budget, and what stopped the search.",
                 cards);
}

}  // namespace sensebench::page
