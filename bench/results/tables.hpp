#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/table.hpp"
#include "bench/storage/result_folder.hpp"

// The row and the columns of each result table that is read back. docs/results.md describes every column.
// Folders of earlier releases lack a new column, so its member must be a std::optional.

namespace sensebench {

struct TimingRow {
  static constexpr const char* kFile = "timing.csv";
  RowKey key;
  std::uint32_t targets = 0;
  std::uint32_t threads = 1;
  std::uint32_t ticks = 0;
  std::size_t repetitions = 1;
  TickTimes ms;
  double cold_ms = 0;
  double setup_ms = 0;
  std::size_t memory_bytes = 0;
  double pairs_tested = 0;  ///< This and the next three are means a tick.
  double rays = 0;
  double nodes = 0;
  double overflows = 0;
  Work worst_work;
  std::string result_hash;
  std::optional<double> anchors_ms = {};
  std::optional<double> awareness_ms = {};

  void columns(Columns& column) {
    column("targets", targets);
    column("threads", threads);
    column("ticks", ticks);
    column("repetitions", repetitions);
    column("tick_ms_mean", ms.mean);
    column("tick_ms_", ms.interval);
    column("tick_ms_median", ms.median);
    column("tick_ms_p99", ms.p99);
    column("tick_ms_max", ms.max);
    column("cold_ms", cold_ms);
    column("setup_ms", setup_ms);
    column("memory_bytes", memory_bytes);
    column("pairs_tested", pairs_tested);
    column("rays", rays);
    column("nodes", nodes);
    column("overflows", overflows);
    column("pairs_tested_max", worst_work.pairs_tested);
    column("rays_max", worst_work.rays);
    column("nodes_max", worst_work.nodes);
    column("result_hash", result_hash);
    column("anchors_ms", anchors_ms);
    column("awareness_ms", awareness_ms);
  }
};

struct CorrectnessRow {
  static constexpr const char* kFile = "correctness.csv";
  RowKey key;
  bool claims_exact = false;
  Score score;  ///< Without its causes, places and slices.

  void columns(Columns& column) {
    column("exact", claims_exact);
    column("expected", score.expected);
    for (std::size_t i = 0; i < kVerdictNames.size(); ++i) column(kVerdictNames[i], score.verdicts[i]);
    column.write_only("recall", score.recall());
    column.write_only("precision", score.precision(claims_exact));
    column("believed_positions", score.beliefs);
  }
};

struct CauseRow {
  static constexpr const char* kFile = "causes.csv";
  RowKey key;
  Verdict verdict = Verdict::kMissed;
  Cause cause = Cause::kNoSuchAgent;
  std::uint64_t pairs = 0;

  void columns(Columns& column) {
    column("verdict", verdict, kVerdictNames.size());
    column("cause", cause, cause_texts().size());
    column("pairs", pairs);
  }
};

struct BreakdownRow {
  static constexpr const char* kFile = "breakdown.csv";
  RowKey key;
  Slice slice;

  void columns(Columns& column) {
    column("by", slice.aspect, kAspectNames.size());
    column("value", slice.value);
    column("pairs", slice.pairs);
    column("defects", slice.defects);
  }
};

struct MismatchRow {
  static constexpr const char* kFile = "mismatches.csv";
  RowKey key;
  std::string id;
  Mismatch mismatch;

  void columns(Columns& column) {
    column("id", id);
    column("tick", mismatch.tick);
    column("observer", mismatch.observer);
    column("target", mismatch.target);
    column("verdict", mismatch.verdict, kVerdictNames.size());
    column("cause", mismatch.cause, cause_texts().size());
    column("expected", mismatch.expected, 3);
    column("reported", mismatch.reported, 4);
    column("", mismatch.observer_at);
    column("t", mismatch.target_at);
    column("on_line", mismatch.on_line);
    column("seen_before", mismatch.seen_before);
    column("k", mismatch.believed_at);
  }
};

struct ExposureRow {
  static constexpr const char* kFile = "exposure.csv";
  RowKey key;
  Interval distance_m;
  Interval exposure;
  ExposureCount count;
  double share_seen = 0;
  double share_seen_by_rule = 0;

  void columns(Columns& column) {
    column("distance_m_", distance_m);
    column("exposure_", exposure);
    column("pairs", count.pairs);
    column("seen", count.seen);
    column("share_seen", share_seen);
    column("share_seen_by_rule", share_seen_by_rule);
  }
};

/// There is one for each number of threads. They differ only in `passed` and `cost`.
struct ReactionRow {
  static constexpr const char* kFile = "reaction.csv";
  RowKey key;
  std::uint64_t episodes = 0;
  std::array<std::uint64_t, kOutcomeNames.size()> outcomes{};
  std::optional<double> lag_s_p50, lag_s_p99, lag_s_max;
  std::optional<double> reaction_s_min, reaction_s_p50, reaction_s_p99, reaction_s_max;
  std::string basis;  ///< "measured" or "modelled".
  Interval window_s;
  std::optional<double> frame_ms;
  bool passed = true;
  std::optional<FrameCost> cost;  ///< None for a sensor that was not timed.

  std::uint64_t operator[](Outcome outcome) const { return outcomes[static_cast<std::size_t>(outcome)]; }
  std::uint64_t timed_episodes() const { return episodes - (*this)[Outcome::kBrief]; }
  FrameVerdict frame_verdict() const { return cost ? cost->verdict : FrameVerdict::kNotAsked; }

  void columns(Columns& column) {
    column("episodes", episodes);
    for (std::size_t i = 0; i < kOutcomeNames.size(); ++i) column(kOutcomeNames[i], outcomes[i]);
    column("lag_s_p50", lag_s_p50);
    column("lag_s_p99", lag_s_p99);
    column("lag_s_max", lag_s_max);
    column("reaction_s_min", reaction_s_min);
    column("reaction_s_p50", reaction_s_p50);
    column("reaction_s_p99", reaction_s_p99);
    column("reaction_s_max", reaction_s_max);
    column("basis", basis);
    column("window_s_", window_s);
    column("frame_ms", frame_ms);
    column("passed", passed);
    column.if_present(cost, [&](FrameCost& timed) {
      column("threads", timed.threads);
      column("ticks", timed.ticks);
      column("tick_ms_mean", timed.mean);
      column("tick_ms_p99", timed.p99);
      column("tick_ms_p99_", timed.p99_interval);
      column("frame_verdict", timed.verdict, 4);
    });
  }
};

/// The worst episode of one bad outcome.
struct EpisodeRow {
  static constexpr const char* kFile = "episodes.csv";
  RowKey key;
  Outcome outcome = Outcome::kLate;
  Episode episode;

  void columns(Columns& column) {
    column("id", episode.id);
    column("tick", episode.tick);
    column("observer", episode.observer);
    column("target", episode.target);
    column("outcome", outcome, kBadOutcomes.size());
    column("expected", episode.grade, 3);
    column("start_s", episode.start_s);
    column("lag_s", episode.lag_s);
    column("delay_s", episode.delay_s);
    column("", episode.observer_at);
    column("t", episode.target_at);
  }
};

struct CapacityRow : Capacity {
  static constexpr const char* kFile = "capacity.csv";

  void columns(Columns& column) {
    column("frame_ms", frame_ms);
    column("limited_by", limited_by);
    column.if_present(cost, [&](FrameCost& timed) {
      column("threads", timed.threads);
      column("tick_ms_mean", timed.mean);
      column("tick_ms_p99", timed.p99);
    });
  }
};

/// One outcome of a game, over the seeds.
struct OutcomeRow {
  static constexpr const char* kFile = "outcomes.csv";
  RowKey key;
  std::string sight;
  std::string hearing;
  std::string outcome;
  Estimate own;
  Estimate reference;
  Estimate difference;
  std::optional<bool> differs;  ///< None if the difference has no interval.
  std::string by_seed;

  void columns(Columns& column) {
    column("sight", sight);
    column("hearing", hearing);
    column("outcome", outcome);
    column("seeds", own.seeds);
    column("mean", own.mean);
    column("", own.interval);
    column("reference_mean", reference.mean);
    column("reference_", reference.interval);
    column("difference", difference.mean);
    column("difference_", difference.interval);
    column("differs", differs);
    column("by_seed", by_seed);
  }
};

struct HeatMapRow {
  static constexpr const char* kFile = "heat_maps.csv";
  RowKey key;
  std::string map;
  std::uint32_t storey = 1;
  float floor_m = 0;
  double from_s = 0;
  double to_s = 0;
  float square_m = 0;
  double total = 0;
  std::string file;

  void columns(Columns& column) {
    column("map", map);
    column("storey", storey);
    column("floor_m", floor_m);
    column("from_s", from_s);
    column("to_s", to_s);
    column("square_m", square_m);
    column("total", total);
    column("file", file);
  }
};

/// From the mildest to the gravest.
enum class GateVerdict : std::uint8_t { kShown, kPassed, kBetter, kInconclusive, kWorse };
constexpr std::string_view name_of(GateVerdict verdict) {
  constexpr std::array<std::string_view, 5> kNames{"shown", "passed", "better", "inconclusive", "worse"};
  return kNames[static_cast<std::size_t>(verdict)];
}

/// One figure of one row, in the baseline and in the candidate.
struct GateCheck {
  static constexpr const char* kFile = "gate.csv";
  RowKey key;
  std::optional<std::uint32_t> threads;  ///< For a time, and for nothing else.
  std::string figure;
  std::string unit;
  double before = 0;
  double after = 0;
  std::optional<double> change;      ///< As a share of `before`; none for a rise from 0.
  std::optional<Interval> interval;  ///< Of the change.
  std::size_t samples = 1;           ///< Seeds or rounds.
  GateVerdict verdict = GateVerdict::kPassed;
  std::string message;  ///< What changed and by how much; empty if there is nothing to say.

  void columns(Columns& column) {
    column("threads", threads);
    column("figure", figure);
    column("unit", unit);
    column("baseline", before);
    column("candidate", after);
    column("change", change);
    column("change_", interval);
    column("samples", samples);
    column("verdict", verdict, 5);
    column("message", message);
  }
};

/// The tables of a run, or some of their rows.
struct Tables {
  std::vector<TimingRow> timing;
  std::vector<CorrectnessRow> correctness;
  std::vector<CauseRow> causes;
  std::vector<BreakdownRow> breakdown;
  std::vector<MismatchRow> mismatches;
  std::vector<ExposureRow> exposure;
  std::vector<ReactionRow> reactions;
  std::vector<EpisodeRow> episodes;
  std::vector<CapacityRow> capacities;
  std::vector<OutcomeRow> outcomes;
  std::vector<HeatMapRow> heat_maps;
  RowKey key;  ///< That of the first row, in the parts that by_case() and by_crowd() return.

  Tables of_sense(std::string_view sense) const;
  Tables of_row(const RowKey& row_key) const;
  /// In the order of the files.
  std::vector<Tables> by_case() const;
  /// The largest crowd first.
  std::vector<Tables> by_crowd() const;
};

Tables tables_of(const Results& results);
Tables tables_of(const Comparison& comparison);
/// A table that is missing has no rows, and a missing or bad number keeps its default.
Tables read_tables(const FileSet& files);

/// The first row with each key, in their order.
template <typename TableRow>
std::vector<TableRow> first_of_each_key(std::vector<TableRow> rows) {
  std::set<RowKey> known;
  std::erase_if(rows, [&](const TableRow& row) { return !known.insert(row.key).second; });
  return rows;
}

/// The tables that hold a sensor's own figures.
inline constexpr std::array kFigureTables{CorrectnessRow::kFile, ReactionRow::kFile, TimingRow::kFile};
/// Whether one of those tables is damaged if it has no line for this row of `run`, `budget` or `judge`.
bool must_be_in(std::string_view table, const Row& row);
/// Whether a column of those tables can differ between two runs of the same code.
bool varies_between_runs(std::string_view column);

}  // namespace sensebench
