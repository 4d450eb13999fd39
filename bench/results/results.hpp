#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/judge/exposure.hpp"
#include "bench/judge/judge.hpp"
#include "bench/judge/reactions.hpp"
#include "bench/sensors/registry.hpp"
#include "bench/settings/setting.hpp"
#include "bench/timing/frame_cost.hpp"
#include "bench/timing/timing.hpp"

// What a command found, as plain data for the reports.

namespace sensebench {

/// The columns with which every result row starts.
struct RowKey {
  std::string case_name;
  std::string level;
  std::string sense;
  std::string strategy;
  std::string schedule;
  std::uint32_t agents = 0;

  friend auto operator<=>(const RowKey&, const RowKey&) = default;
};

/// All that is known of one sensor at one crowd size.
struct Row {
  RowKey key;
  Claim claim = Claim::kApproximate;
  std::vector<Timing> timings;
  std::optional<Score> score;
  std::vector<Mismatch> mismatches;
  std::uint64_t close_calls = 0;  ///< Counted only for a trace in which nobody perceives anyone.
  Exposure exposure;
  std::optional<Reactions> reactions;
  bool holds_window = true;
  std::vector<FrameCost> costs;  ///< By number of threads, as the timings are.
};

/// One case at one crowd size: the sensors that were compared on the same frames.
struct Comparison {
  std::string level;
  std::uint32_t agents = 0;  ///< The crowd's observers or, with no crowd, the placed ones.
  std::uint32_t crowd = 0;   ///< As the scenario gives it.
  std::uint32_t targets = 0;
  std::uint32_t ticks = 0;
  std::size_t triangles = 0;
  std::uint64_t level_hash = 0;
  std::uint64_t navmesh_hash = 0;
  std::optional<std::uint64_t> trace_hash;  ///< If the frames came from a trace.
  double tick_s = 0;
  Interval window;
  std::optional<double> frame_ms;
  std::vector<Row> rows;
  std::vector<Row> pairings;     ///< A sight row and a hearing row together, for their reactions and frame cost.
  std::vector<RowKey> cheapest;  ///< After a sweep, for each sense.
  std::string pictures;          ///< Its lines of pictures.jsonl, if it was drawn.
};

/// The most agents, as `key.agents`, with which a sensor holds its budgets.
struct Capacity {
  RowKey key;
  double frame_ms = 0;
  std::string limited_by;
  std::optional<FrameCost> cost;  ///< Of the run that confirmed it.
};

struct CaseResult {
  std::string name;
  Setting settings;
  std::vector<Comparison> comparisons;
  std::vector<Capacity> capacities;

  bool ran() const { return !comparisons.empty() || !capacities.empty(); }
};

/// A mean over seeds.
struct Estimate {
  std::size_t seeds = 0;  ///< That have a value.
  std::optional<double> mean;
  std::optional<Interval> interval;  ///< At 95%; it takes two seeds.

  bool excludes_zero() const { return interval && (interval->low > 0 || interval->high < 0); }
};

/// Messages for the user, by what they do to the exit code.
struct Findings {
  std::vector<std::string> errors;        ///< Something could not be run or judged.
  std::vector<std::string> failures;      ///< A check did not hold.
  std::vector<std::string> inconclusive;  ///< A check was inconclusive.
  std::vector<std::string> warnings;      ///< Something in the input was odd, and was read all the same.
  std::vector<std::string> notes;
  std::vector<std::string> diagnoses;  ///< What a sensor does that its rule does not, the weightiest first.
};

struct Results {
  std::string command;
  std::vector<CaseResult> cases;
  Findings findings;
};

/// "batched", or "batched under deadline".
inline std::string sensor_name(const RowKey& key) {
  return key.schedule == "every-tick" ? key.strategy : key.strategy + " under " + key.schedule;
}

/// The row is of an engine's own sensor, as a trace recorded it.
inline bool is_trace(const RowKey& key) { return key.strategy == "trace"; }
/// The row is of a decider, and not of a sense.
inline bool is_decision(const RowKey& key) { return key.sense == "decision"; }
/// The row is of a sight strategy and a hearing strategy together.
inline bool is_both_senses(const RowKey& key) { return key.sense == "both"; }
inline bool is_reference(const RowKey& key) { return sensor_name(key) == "reference"; }

/// "batched (patrol, 1000 agents)", for a message.
inline std::string row_name(const RowKey& key) {
  return sensor_name(key) + " (" + key.case_name + ", " + std::to_string(key.agents) +
         (key.agents == 1 ? " agent)" : " agents)");
}

/// Calls `visit(result, comparison)` for every comparison of every case.
template <typename Visit>
void for_each_comparison(const Results& results, const Visit& visit) {
  for (const CaseResult& result : results.cases) {
    for (const Comparison& comparison : result.comparisons) visit(result, comparison);
  }
}

/// Calls `visit(comparison, row)` for every row of every case.
template <typename Visit>
void for_each_row(const Results& results, const Visit& visit) {
  for_each_comparison(results, [&](const CaseResult& /*result*/, const Comparison& comparison) {
    for (const Row& row : comparison.rows) visit(comparison, row);
  });
}

}  // namespace sensebench
