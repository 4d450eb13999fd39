#include "bench/report/terminal/budget_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/report/terminal/summary.hpp"
#include "bench/results/provenance.hpp"
#include "bench/results/tables.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/settings/setting.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/names.hpp"
#include "bench/text/numbers.hpp"
#include "bench/timing/capacity_search.hpp"

namespace sensebench {
namespace {

Span reaction_verdict(const ReactionRow& row) {
  if (!row.passed) return {"FAILED", Tone::kBad};
  if (row.frame_verdict() == FrameVerdict::kInconclusive) return {"inconclusive", Tone::kWarning};
  return row.timed_episodes() == 0 ? Span{"untested", Tone::kWarning} : Span{"ok", Tone::kGood};
}

std::vector<Span> reaction_cells(const ReactionRow& row, bool threaded) {
  std::vector<Span> cells{{row.key.sense, Tone::kFaint}, {sensor_name(row.key)}};
  if (threaded && row.cost) cells.back().text += ", " + counted(row.cost->threads, "thread");
  cells.push_back({with_commas(row.episodes)});
  for (const Outcome outcome : kBadOutcomes)
    cells.push_back({with_commas(row[outcome]), row[outcome] > 0 ? Tone::kWarning : Tone::kPlain});
  for (const std::optional<double>& seconds : {row.reaction_s_min, row.reaction_s_p50, row.reaction_s_max})
    cells.push_back({seconds ? fmt::format("{:.3f}", *seconds) : "-"});
  cells.push_back({row.cost ? three_digits(row.cost->mean) : ""});
  cells.push_back({row.cost ? three_digits(row.cost->p99) : ""});
  cells.push_back(reaction_verdict(row));
  return cells;
}

}  // namespace

void print_reactions(const Results& results, Console& console) {
  for_each_comparison(results, [&](const CaseResult& result, const Comparison& comparison) {
    const auto any = [&](const auto& test) { return std::ranges::any_of(comparison.rows, test); };
    const bool timed = any([](const Row& row) { return !row.costs.empty(); });
    const bool threaded = any([](const Row& row) { return row.costs.size() > 1; });
    const bool measured = any([](const Row& row) { return row.reactions && row.reactions->measured; });
    std::vector<std::vector<Span>> rows{{{},
                                         {},
                                         {"episodes"},
                                         {"early"},
                                         {"late"},
                                         {"unnoticed"},
                                         {"min s"},
                                         {"p50 s"},
                                         {"max s"},
                                         {timed ? "mean ms" : ""},
                                         {timed ? "p99 ms" : ""},
                                         {}}};
    for (const ReactionRow& row : tables_of(comparison).reactions) rows.push_back(reaction_cells(row, threaded));
    console.line(heading_of(result.name, comparison), Tone::kStrong);
    console.line(fmt::format("{} reaction times, against a window of {} to {} s", measured ? "Measured" : "Modelled",
                             comparison.window.low, comparison.window.high));
    console.line();
    console.table(rows, 2);
    console.line();
  });
}

std::string capacity_text(std::uint32_t agents, std::string_view limited_by) {
  return (is_lower_bound(limited_by) ? "at least " : "") + with_commas(agents);
}

void print_capacities(const Results& results, Console& console) {
  for (const CaseResult& result : results.cases) {
    if (result.capacities.empty()) continue;
    const Capacity& first = result.capacities.front();
    console.line(fmt::format("{}: how many agents in {} react in time and fit {} ms", result.name, first.key.level,
                             first.frame_ms),
                 Tone::kStrong);
    console.line(fmt::format("On {}; a row for one sense leaves the other out.", provenance().cpu));
    console.line();
    std::vector<std::vector<Span>> rows{{{}, {}, {"agents"}, {"p99 ms"}, {"limited by"}}};
    for (const auto& [key, frame_ms, limited_by, cost] : result.capacities) {
      rows.push_back({{key.sense, Tone::kFaint},
                      {sensor_name(key)},
                      {capacity_text(key.agents, limited_by)},
                      {cost ? three_digits(cost->p99) : "-"},
                      {limited_by}});
    }
    console.table(rows, 2);
    console.line();
  }
}

std::string cheapest_as_toml(const Results& results) {
  std::string toml;
  for_each_comparison(results, [&](const CaseResult& result, const Comparison& comparison) {
    if (comparison.cheapest.empty()) return;
    toml += fmt::format("# The cheapest settings that meet the limits of {} at {} agents.\n[run]\n",
                        toml_quoted(result.name), comparison.agents);
    for (const RowKey& key : comparison.cheapest) {
      const double ms = std::ranges::find(comparison.rows, key, &Row::key)->costs.front().mean;
      if (plugin::is_path(spec_parts(key.strategy).front())) toml += "# On the command line only: ";
      toml += fmt::format("{} = [{}]  # {} ms a tick\n", key.sense, toml_quoted(key.strategy), three_digits(ms));
      if (key.sense == "sight") toml += fmt::format("schedule = [{}]\n", toml_quoted(key.schedule));
    }
    toml += "\n";
  });
  return toml;
}

}  // namespace sensebench
