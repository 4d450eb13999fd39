#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/storage/result_folder.hpp"

// A result folder as the gate sees it: the figures of each row.

namespace sensebench {

enum class FigureKind : std::uint8_t {
  kBasis,     ///< Only the denominator of another figure.
  kPercepts,  ///< What the rule perceives, which is the same for every strategy.
  kDefect,
  kOutcome,   ///< Episodes that break the window.
  kDuration,  ///< Empty where no episode was reported.
  kWork,
};

struct FigureSpec {
  std::string_view file;
  std::string_view name;  ///< Its column.
  FigureKind kind;
  std::string_view unit;
  std::string_view per = {};  ///< The figure by which it is divided where the frames differ.
};

/// The deterministic figures.
std::span<const FigureSpec> gated_figures();

using Figures = std::map<std::string, double, std::less<>>;

struct RowFigures {
  Row row;  ///< Its key, its claim and, if it was judged, its score.
  Figures figures;
  bool has_causes = false;          ///< A baseline of format 1 may lack causes.csv.
  bool has_coarser_causes = false;  ///< The same defect may have another cause today.
  std::string result_hash;
  std::map<std::uint32_t, double> tick_ms;  ///< By number of threads.
  std::vector<Figures> seeds;               ///< From seeds.csv, which a baseline of format 1 may have.
};

struct Snapshot {
  std::string name;  ///< For messages.
  Results record;
  FileSet files;
  std::map<RowKey, RowFigures> rows;                ///< One for each row of the record.
  std::map<std::string, std::size_t> case_indices;  ///< Into `record.cases`, by name.

  const CaseResult* find_case(const std::string& case_name) const;
};

Snapshot read_snapshot(const std::filesystem::path& folder);

/// As if the results had been written and read back, so that the baseline and the candidate are rounded alike.
Snapshot snapshot_of(const Results& results);

/// The comparison's row with this sense, strategy and schedule or, failing that, with the same plug-in in another
/// folder.
const Row* find_row(const Comparison& comparison, const RowKey& key);

}  // namespace sensebench
