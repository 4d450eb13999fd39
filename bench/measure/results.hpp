#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/catalog/registry.hpp"
#include "bench/input/setting.hpp"
#include "bench/measure/exposure.hpp"
#include "bench/measure/judge.hpp"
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

/// The repetitions of an entrant on one number of threads.
struct Timing {
  std::uint32_t threads = 1;
  std::vector<Repetition> repetitions;
};

/// All that is known of one entrant at one crowd size.
struct Row {
  RowKey key;
  Claim claim = Claim::kApproximate;
  std::vector<Timing> timings;
  std::optional<Score> score;
  std::vector<Mismatch> mismatches;
  Exposure exposure;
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
  std::vector<Row> rows;
};

struct CaseResult {
  std::string name;
  Setting settings;
  std::vector<Heat> heats;  ///< None for a case that could not run.
};

/// Messages for the user, by what they do to the exit code.
struct Findings {
  std::vector<std::string> errors;    ///< Something could not be run or judged.
  std::vector<std::string> failures;  ///< A check did not hold.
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
  return entrant_name(key) + " (" + key.case_name + ", " + std::to_string(key.agents) + " agents)";
}

}  // namespace sensebench
