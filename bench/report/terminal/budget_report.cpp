#include "bench/report/terminal/budget_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bench/report/terminal/summary.hpp"
#include "bench/results/each_row.hpp"
#include "bench/results/provenance.hpp"
#include "bench/sensors/plugin/factory.hpp"
#include "bench/settings/setting.hpp"
#include "bench/text/csv.hpp"
#include "bench/text/escape.hpp"
#include "bench/text/names.hpp"
#include "bench/text/numbers.hpp"
#include "bench/timing/capacity_search.hpp"

namespace sensebench {
namespace {

/// Calls `visit(row, cost)` for each number of threads of each row and pairing; `cost` is null for one never timed.
template <typename Visit>
void for_each_reacting_row(const Comparison& comparison, const Visit& visit) {
  for (const std::vector<Row>* rows : {&comparison.rows, &comparison.pairings}) {
    for (const Row& row : *rows) {
      if (!row.reactions) continue;
      if (row.costs.empty()) visit(row, nullptr);
      for (const FrameCost& cost : row.costs) visit(row, &cost);
    }
  }
}

bool passed(const Row& row, const FrameCost* cost) {
  return row.holds_window && (cost == nullptr || cost->verdict != FrameVerdict::kBroken);
}

std::string seconds_text(const std::optional<double>& seconds) {
  return seconds ? fmt::format("{:.3f}", *seconds) : "-";
}

std::vector<Span> reaction_cells(const Row& row, const FrameCost* cost, bool threaded) {
  const Reactions& reactions = *row.reactions;
  std::vector<Span> cells{{row.key.sense, Tone::kFaint}, {sensor_name(row.key)}};
  if (threaded && cost != nullptr) cells.back().text += ", " + counted(cost->threads, "thread");
  cells.push_back({with_commas(reactions.episodes())});
  for (const Outcome outcome : kBadOutcomes) {
    cells.push_back({with_commas(reactions[outcome]), reactions[outcome] > 0 ? Tone::kWarning : Tone::kPlain});
  }
  for (const double share : {0.0, 0.5, 1.0}) cells.push_back({seconds_text(reactions.reactions.quantile(share))});
  cells.push_back({cost != nullptr ? three_digits(cost->mean) : ""});
  cells.push_back({cost != nullptr ? three_digits(cost->p99) : ""});
  if (!passed(row, cost)) {
    cells.push_back({"FAILED", Tone::kBad});
  } else if (cost != nullptr && cost->verdict == FrameVerdict::kInconclusive) {
    cells.push_back({"inconclusive", Tone::kWarning});
  } else if (reactions.episodes() == reactions[Outcome::kBrief]) {
    cells.push_back({"untested", Tone::kWarning});
  } else {
    cells.push_back({"ok", Tone::kGood});
  }
  return cells;
}

}  // namespace

std::string reaction_csv(const Results& results) {
  // clang-format off
  Csv csv = Csv::keyed({"episodes", "early", "late", "unnoticed", "brief", "in_time", "lag_s_p50", "lag_s_p99", "lag_s_max",
                        "reaction_s_min", "reaction_s_p50", "reaction_s_p99", "reaction_s_max", "basis",
                        "window_s_low", "window_s_high", "frame_ms", "passed",
                        "threads", "ticks", "tick_ms_mean", "tick_ms_p99", "tick_ms_p99_low", "tick_ms_p99_high",
                        "frame_verdict"});
  // clang-format on
  for_each_comparison(results, [&](const CaseResult& /*result*/, const Comparison& comparison) {
    for_each_reacting_row(comparison, [&](const Row& row, const FrameCost* cost) {
      const Reactions& reactions = *row.reactions;
      std::vector<Cell> cells{reactions.episodes()};
      cells.insert(cells.end(), reactions.outcomes.begin(), reactions.outcomes.end());
      for (const double share : {0.5, 0.99, 1.0}) cells.emplace_back(reactions.lags.quantile(share));
      for (const double share : {0.0, 0.5, 0.99, 1.0}) cells.emplace_back(reactions.reactions.quantile(share));
      cells.insert(cells.end(), {reactions.measured ? "measured" : "modelled", comparison.window.low,
                                 comparison.window.high, comparison.frame_ms, passed(row, cost)});
      const std::vector<Cell> timed =
          cost == nullptr
              ? std::vector<Cell>(7)
              : std::vector<Cell>{
                    cost->threads,           cost->ticks,           cost->mean, cost->p99, cost->p99_interval.low,
                    cost->p99_interval.high, name_of(cost->verdict)};
      cells.insert(cells.end(), timed.begin(), timed.end());
      csv.add(row.key, cells);
    });
  });
  return csv.text();
}

std::string episodes_csv(const Results& results) {
  Csv csv = Csv::keyed({"id", "tick", "observer", "target", "outcome", "expected", "start_s", "lag_s", "delay_s", "x",
                        "y", "z", "tx", "ty", "tz"});
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    for (const Outcome outcome : kBadOutcomes) {
      const std::optional<Episode> e =
          row.reactions ? row.reactions->worst[static_cast<std::size_t>(outcome)] : std::nullopt;
      if (!e || e->id.empty()) continue;
      csv.add(row.key, {e->id, e->tick, e->observer, e->target, name_of(outcome), name_of(e->grade), e->start_s,
                        e->lag_s, e->delay_s, e->observer_at.x, e->observer_at.y, e->observer_at.z, e->target_at.x,
                        e->target_at.y, e->target_at.z});
    }
  });
  return csv.text();
}

std::string capacity_csv(const Results& results) {
  Csv csv = Csv::keyed({"frame_ms", "limited_by", "threads", "tick_ms_mean", "tick_ms_p99"});
  for (const CaseResult& result : results.cases) {
    for (const auto& [key, frame_ms, limited_by, cost] : result.capacities) {
      csv.add(key, cost ? std::vector<Cell>{frame_ms, limited_by, cost->threads, cost->mean, cost->p99}
                        : std::vector<Cell>{frame_ms, limited_by, {}, {}, {}});
    }
  }
  return csv.text();
}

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
    for_each_reacting_row(comparison, [&](const Row& row, const FrameCost* cost) {
      rows.push_back(reaction_cells(row, cost, threaded));
    });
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
      if (plugin::is_path(split(key.strategy, ':').front())) toml += "# On the command line only: ";
      toml += fmt::format("{} = [{}]  # {} ms a tick\n", key.sense, toml_quoted(key.strategy), three_digits(ms));
      if (key.sense == "sight") toml += fmt::format("schedule = [{}]\n", toml_quoted(key.schedule));
    }
    toml += "\n";
  });
  return toml;
}

}  // namespace sensebench
