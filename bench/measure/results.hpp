#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/catalog/registry.hpp"
#include "bench/input/setting.hpp"
#include "bench/measure/exposure.hpp"
#include "bench/measure/frame_cost.hpp"
#include "bench/measure/judge.hpp"
#include "bench/measure/reactions.hpp"
#include "bench/measure/timing.hpp"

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

/// All that is known of one entrant at one crowd size.
struct Row {
  RowKey key;
  Claim claim = Claim::kApproximate;
  std::vector<Timing> timings;
  std::optional<Score> score;
  std::vector<Mismatch> mismatches;
  Exposure exposure;
  std::optional<Reactions> reactions;
  bool holds_window = true;
  std::vector<FrameCost> costs;  ///< By number of threads, as the timings are.
};

/// One case at one crowd size: the entrants that were compared on the same frames.
struct Heat {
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

/// The most agents, as `key.agents`, with which an entrant holds its budgets.
struct Capacity {
  RowKey key;
  double frame_ms = 0;
  std::string limited_by;
  std::optional<FrameCost> cost;  ///< Of the run that confirmed it.
};

struct CaseResult {
  std::string name;
  Setting settings;
  std::vector<Heat> heats;
  std::vector<Capacity> capacities;

  bool ran() const { return !heats.empty() || !capacities.empty(); }
};

/// Messages for the user, by what they do to the exit code.
struct Findings {
  std::vector<std::string> errors;    ///< Something could not be run or judged.
  std::vector<std::string> failures;  ///< A check did not hold.
  std::vector<std::string> doubts;    ///< A check was inconclusive.
  std::vector<std::string> warnings;  ///< Something in the input was odd, and was read all the same.
  std::vector<std::string> notes;
};

struct Results {
  std::string command;
  std::vector<CaseResult> cases;
  Findings findings;
};

/// "batched", or "batched under deadline".
inline std::string entrant_name(const RowKey& key) {
  return key.schedule == "every-tick" ? key.strategy : key.strategy + " under " + key.schedule;
}

/// "batched (patrol, 1000 agents)", for a message.
inline std::string row_name(const RowKey& key) {
  return entrant_name(key) + " (" + key.case_name + ", " + std::to_string(key.agents) +
         (key.agents == 1 ? " agent)" : " agents)");
}

}  // namespace sensebench
