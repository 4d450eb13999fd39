#include "bench/report/result_files.hpp"

#include <algorithm>
#include <utility>

#include "bench/draw/figures.hpp"
#include "bench/report/benchmark_json.hpp"
#include "bench/report/html/page.hpp"
#include "bench/report/terminal/budget_report.hpp"
#include "bench/results/each_row.hpp"
#include "bench/results/run_record.hpp"
#include "bench/text/csv.hpp"
#include "bench/text/numbers.hpp"

namespace sensebench {
namespace {

double median_of(const std::vector<Repetition>& repetitions, double Repetition::* figure) {
  std::vector<double> values;
  values.reserve(repetitions.size());
  for (const Repetition& repetition : repetitions) values.push_back(repetition.*figure);
  return quantile_of(values, 0.5);
}

void add_position(std::vector<Cell>& cells, const std::optional<Vec3>& at) {
  for (int axis = 0; axis < 3; ++axis) cells.push_back(at ? Cell((*at)[axis]) : Cell());
}

}  // namespace

std::string timing_csv(const Results& results) {
  // clang-format off
  Csv csv = Csv::keyed({"targets", "threads", "ticks", "repetitions",
                        "tick_ms_mean", "tick_ms_low", "tick_ms_high", "tick_ms_median", "tick_ms_p99", "tick_ms_max",
                        "cold_ms", "setup_ms", "memory_bytes",
                        "pairs_tested", "rays", "nodes", "overflows",
                        "pairs_tested_max", "rays_max", "nodes_max", "result_hash"});
  for_each_row(results, [&](const Comparison& comparison, const Row& row) {
    for (const auto& [threads, repetitions] : row.timings) {
      const TickTimes ms = summarise(repetitions);
      const Repetition& first = repetitions.front();
      const auto a_tick = [&](std::uint64_t count) {
        return static_cast<double>(count) / static_cast<double>(first.tick_ms.size());
      };
      const Work& work = first.work;
      const Work& worst = first.worst_work;
      csv.add(row.key, {comparison.targets, threads, comparison.ticks, repetitions.size(),
                        ms.mean, ms.interval.low, ms.interval.high, ms.median, ms.p99, ms.max,
                        median_of(repetitions, &Repetition::cold_ms), median_of(repetitions, &Repetition::setup_ms),
                        first.memory_bytes,
                        a_tick(work.pairs_tested), a_tick(work.rays), a_tick(work.nodes), a_tick(work.overflows),
                        worst.pairs_tested, worst.rays, worst.nodes, hash_text(first.result_hash)});
    }
  });
  // clang-format on
  return csv.text();
}

std::string correctness_csv(const Results& results) {
  std::vector<std::string> columns{"exact", "expected"};
  columns.insert(columns.end(), kVerdictNames.begin(), kVerdictNames.end());
  columns.insert(columns.end(), {"recall", "precision"});
  Csv csv = Csv::keyed(columns);
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    if (!row.score) return;
    const bool exact = row.claim == Claim::kExact;
    std::vector<Cell> cells{exact, row.score->expected};
    cells.insert(cells.end(), row.score->verdicts.begin(), row.score->verdicts.end());
    cells.insert(cells.end(), {row.score->recall(), row.score->precision(exact)});
    csv.add(row.key, cells);
  });
  return csv.text();
}

std::string causes_csv(const Results& results) {
  Csv csv = Csv::keyed({"verdict", "cause", "pairs"});
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    if (!row.score) return;
    for (const auto& [kind, count] : row.score->causes)
      csv.add(row.key, {name_of(kind.first), name_of(kind.second), count});
  });
  return csv.text();
}

std::string mismatches_csv(const Results& results) {
  Csv csv = Csv::keyed({"id", "tick", "observer", "target", "verdict", "cause", "expected", "reported", "x", "y", "z",
                        "tx", "ty", "tz"});
  std::size_t id = 0;
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    for (const Mismatch& m : row.mismatches) {
      std::vector<Cell> cells{++id, m.tick, m.observer, m.target};
      cells.insert(cells.end(), {name_of(m.verdict), name_of(m.cause), name_of(m.expected), name_of(m.reported)});
      add_position(cells, m.observer_at);
      add_position(cells, m.target_at);
      csv.add(row.key, cells);
    }
  });
  return csv.text();
}

std::string exposure_csv(const Results& results) {
  Csv csv = Csv::keyed({"distance_m_low", "distance_m_high", "exposure_low", "exposure_high", "pairs", "seen",
                        "share_seen", "share_seen_by_rule"});
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    for (const auto& [bin, count] : row.exposure) {
      const auto pairs = static_cast<double>(count.pairs);
      csv.add(row.key,
              {bin.near_m, bin.far_m, kExposureBands[bin.band].first, kExposureBands[bin.band].second, count.pairs,
               count.seen, static_cast<double>(count.seen) / pairs, static_cast<double>(count.seen_by_rule) / pairs});
    }
  });
  return csv.text();
}

bool must_be_in(std::string_view table, const Row& row) {
  // A trace is never timed, and may say only when its agents acted.
  if (row.key.strategy == "trace") return table == "reaction.csv";
  if (row.key.sense == "decision") return table != "reaction.csv";
  return table == "timing.csv" || row.claim != Claim::kYardstick;
}

std::vector<std::string> result_file_names() {
  return {"timing.csv",   "benchmark.json", "correctness.csv", "causes.csv", "mismatches.csv", "exposure.csv",
          "reaction.csv", "episodes.csv",   "capacity.csv",    "run.json",   kGalleryFile,     kReportFile};
}

void add_result_files(const Results& results, ResultFolder& folder) {
  bool timed = false;
  bool judged = false;
  bool exposed = false;
  bool reacted = false;
  for_each_row(results, [&](const Comparison& /*comparison*/, const Row& row) {
    timed = timed || !row.timings.empty();
    judged = judged || row.score.has_value();
    reacted = reacted || row.reactions.has_value();
    exposed = exposed || !row.exposure.empty();
  });
  if (timed) {
    folder.add("timing.csv", timing_csv(results));
    folder.add("benchmark.json", benchmark_json(results));
  }
  if (judged) {
    folder.add("correctness.csv", correctness_csv(results));
    folder.add("causes.csv", causes_csv(results));
    folder.add("mismatches.csv", mismatches_csv(results));
  }
  if (exposed) folder.add("exposure.csv", exposure_csv(results));
  if (reacted) folder.add("reaction.csv", reaction_csv(results));
  if (reacted && results.command != "run") folder.add("episodes.csv", episodes_csv(results));
  if (std::ranges::any_of(results.cases, [](const CaseResult& result) { return !result.capacities.empty(); })) {
    folder.add("capacity.csv", capacity_csv(results));
  }
  folder.add("run.json", run_json(results, folder.path()));
  std::string pictures;
  for_each_comparison(
      results, [&](const CaseResult& /*result*/, const Comparison& comparison) { pictures += comparison.pictures; });
  if (!pictures.empty()) folder.add(kGalleryFile, std::move(pictures));
}

}  // namespace sensebench
