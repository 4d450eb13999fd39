#include "bench/results/tables.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>

#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

/// Calls `visit` with a pointer to each table member of Tables.
template <typename Visit>
void for_each_table(const Visit& visit) {
  std::apply([&](auto... table) { (visit(table), ...); },
             std::tuple(&Tables::timing, &Tables::correctness, &Tables::causes, &Tables::breakdown, &Tables::mismatches,
                        &Tables::exposure, &Tables::reactions, &Tables::episodes, &Tables::capacities,
                        &Tables::outcomes, &Tables::heat_maps));
}

Tables rows_where(const Tables& all, const std::function<bool(const RowKey&)>& wanted) {
  Tables some;
  for_each_table([&](auto table) {
    for (const auto& row : all.*table) {
      if (wanted(row.key)) (some.*table).push_back(row);
    }
  });
  return some;
}

/// In the order of their first rows.
template <typename Value>
std::vector<Tables> rows_grouped_by(const Tables& all, Value RowKey::* part) {
  std::vector<Tables> groups;
  std::map<Value, std::size_t> indices;
  for_each_table([&](auto table) {
    for (const auto& row : all.*table) {
      const auto [index, is_new] = indices.try_emplace(row.key.*part, groups.size());
      if (is_new) groups.push_back({.key = row.key});
      (groups[index->second].*table).push_back(row);
    }
  });
  return groups;
}

std::optional<double> mean_anchors_ms(const Timing& timing) {
  std::vector<double> all;
  for (const Repetition& repetition : timing.repetitions) {
    if (repetition.anchors_ms) all.push_back(*repetition.anchors_ms);
  }
  return all.empty() ? std::nullopt : std::optional(mean_of(all));
}

std::optional<double> mean_awareness_ms(const Timing& timing) {
  std::vector<double> all;
  for (const Repetition& repetition : timing.repetitions)
    std::ranges::copy(repetition.awareness_ms, std::back_inserter(all));
  return all.empty() ? std::nullopt : std::optional(mean_of(all));
}

TimingRow timing_row(const RowKey& key, const Comparison& comparison, const Timing& timing) {
  const Repetition& first = timing.repetitions.front();
  const auto ticks = static_cast<double>(first.tick_ms.size());
  const auto median = [&](double Repetition::* figure) {
    std::vector<double> values;
    for (const Repetition& repetition : timing.repetitions) values.push_back(repetition.*figure);
    return quantile_of(values, 0.5);
  };
  return {.key = key,
          .targets = comparison.targets,
          .threads = timing.threads,
          .ticks = comparison.ticks,
          .repetitions = timing.repetitions.size(),
          .ms = summarise(timing.repetitions),
          .cold_ms = median(&Repetition::cold_ms),
          .setup_ms = median(&Repetition::setup_ms),
          .memory_bytes = first.memory_bytes,
          .pairs_tested = static_cast<double>(first.work.pairs_tested) / ticks,
          .rays = static_cast<double>(first.work.rays) / ticks,
          .nodes = static_cast<double>(first.work.nodes) / ticks,
          .overflows = static_cast<double>(first.work.overflows) / ticks,
          .worst_work = first.worst_work,
          .result_hash = hash_text(first.result_hash),
          .anchors_ms = mean_anchors_ms(timing),
          .awareness_ms = mean_awareness_ms(timing)};
}

ReactionRow reaction_row(const Row& row, const Comparison& comparison, const std::optional<FrameCost>& cost) {
  const Reactions& reactions = *row.reactions;
  return {.key = row.key,
          .episodes = reactions.episodes(),
          .outcomes = reactions.outcomes,
          .lag_s_p50 = reactions.lags.quantile(0.5),
          .lag_s_p99 = reactions.lags.quantile(0.99),
          .lag_s_max = reactions.lags.quantile(1),
          .reaction_s_min = reactions.reactions.quantile(0),
          .reaction_s_p50 = reactions.reactions.quantile(0.5),
          .reaction_s_p99 = reactions.reactions.quantile(0.99),
          .reaction_s_max = reactions.reactions.quantile(1),
          .basis = reactions.measured ? "measured" : "modelled",
          .window_s = comparison.window,
          .frame_ms = comparison.frame_ms,
          .passed = row.holds_window && (!cost || cost->verdict != FrameVerdict::kBroken),
          .cost = cost};
}

void add_reaction_rows(Tables& tables, const Row& row, const Comparison& comparison) {
  if (!row.reactions) return;
  if (row.costs.empty()) tables.reactions.push_back(reaction_row(row, comparison, std::nullopt));
  for (const FrameCost& cost : row.costs) tables.reactions.push_back(reaction_row(row, comparison, cost));
}

void add_judged_rows(Tables& tables, const Row& row) {
  if (row.score) {
    tables.correctness.push_back(
        {row.key,
         row.claim == Claim::kExact,
         {.expected = row.score->expected, .verdicts = row.score->verdicts, .beliefs = row.score->beliefs}});
    for (const auto& [kind, pairs] : row.score->causes)
      tables.causes.push_back({row.key, kind.first, kind.second, pairs});
    for (const Slice& slice : row.score->slices) tables.breakdown.push_back({row.key, slice});
  }
  for (const Mismatch& mismatch : row.mismatches)
    tables.mismatches.push_back({row.key, std::to_string(tables.mismatches.size() + 1), mismatch});
  for (const auto& [bin, count] : row.exposure) {
    const auto pairs = static_cast<double>(count.pairs);
    const auto [least, most] = kExposureBands[bin.band];
    tables.exposure.push_back({row.key, Interval{bin.near_m, bin.far_m}, Interval{least, most}, count,
                               static_cast<double>(count.seen) / pairs,
                               static_cast<double>(count.seen_by_rule) / pairs});
  }
  for (const Outcome outcome : kBadOutcomes) {
    const auto worst = row.reactions ? row.reactions->worst[static_cast<std::size_t>(outcome)] : std::nullopt;
    if (worst && !worst->id.empty()) tables.episodes.push_back({row.key, outcome, *worst});
  }
}

void add_table_rows(Tables& tables, const Comparison& comparison) {
  for (const Row& row : comparison.rows) {
    for (const Timing& timing : row.timings) tables.timing.push_back(timing_row(row.key, comparison, timing));
    add_judged_rows(tables, row);
    add_reaction_rows(tables, row, comparison);
  }
  for (const Row& pairing : comparison.pairings) add_reaction_rows(tables, pairing, comparison);
}

}  // namespace

Tables Tables::of_sense(std::string_view sense) const {
  return rows_where(*this, [&](const RowKey& each) { return each.sense == sense; });
}

Tables Tables::of_row(const RowKey& row_key) const {
  return rows_where(*this, [&](const RowKey& each) { return each == row_key; });
}

std::vector<Tables> Tables::by_case() const { return rows_grouped_by(*this, &RowKey::case_name); }

std::vector<Tables> Tables::by_crowd() const {
  std::vector<Tables> crowds = rows_grouped_by(*this, &RowKey::agents);
  std::ranges::sort(crowds, std::greater{}, [](const Tables& crowd) { return crowd.key.agents; });
  return crowds;
}

Tables tables_of(const Comparison& comparison) {
  Tables tables;
  add_table_rows(tables, comparison);
  return tables;
}

Tables tables_of(const Results& results) {
  Tables tables;
  for (const CaseResult& result : results.cases) {
    for (const Comparison& comparison : result.comparisons) add_table_rows(tables, comparison);
    for (const Capacity& capacity : result.capacities) tables.capacities.push_back({capacity});
  }
  return tables;
}

Tables read_tables(const FileSet& files) {
  Tables tables;
  for_each_table([&]<typename TableRow>(std::vector<TableRow> Tables::* table) {
    if (!files.contains(TableRow::kFile)) return;
    const Sheet sheet = Sheet::parse(files.at(TableRow::kFile), TableRow::kFile);
    for (const Sheet::Line& line : sheet.lines)
      (tables.*table).push_back(read_row<TableRow>(sheet, line, Damage::kKeepDefault));
  });
  return tables;
}

bool must_be_in(std::string_view table, const Row& row) {
  // A trace is never timed, and may say only when its agents acted.
  if (is_trace(row.key)) return table == ReactionRow::kFile;
  if (is_decision(row.key)) return table != ReactionRow::kFile;
  return table == TimingRow::kFile || row.claim != Claim::kYardstick;
}

bool varies_between_runs(std::string_view column) {
  return column.starts_with("tick_ms") || (column.ends_with("_ms") && column != "frame_ms") ||
         column == "memory_bytes" || column == "frame_verdict" || column == "result_hash";
}

}  // namespace sensebench
