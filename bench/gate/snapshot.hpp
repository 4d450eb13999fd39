#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bench/measure/results.hpp"
#include "bench/report/result_folder.hpp"

// A result folder as the gate sees it: the figures of each row.

namespace sensebench {

enum class FigureKind : std::uint8_t {
  kBasis,     ///< Only there to make a rate of another.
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
  RowKey key;
  bool exact = false;
  Figures figures;
  std::map<std::uint32_t, double> tick_ms;  ///< By number of threads.
  std::vector<Figures> seeds;               ///< From seeds.csv, if it has the row; the scenario's own seed is first.
};

struct Snapshot {
  std::string name;  ///< For messages.
  Results record;
  FileSet files;
  std::vector<RowFigures> rows;  ///< One for each row of the record.

  const CaseResult* find_case(const std::string& case_name) const;
  /// The row with this key on any level or, failing that, with the same plug-in in another folder.
  const RowFigures* find_row(const RowKey& key) const;
};

inline constexpr const char* kSeedsFile = "seeds.csv";

/// Throws an Error for a row of the record that the files lack, or hold twice.
Snapshot make_snapshot(std::string name, Results record, FileSet files);
Snapshot read_snapshot(const std::filesystem::path& folder);
/// As if the results had been written and read back, so that both sides are rounded alike.
Snapshot snapshot_of(const Results& results);

/// A strategy's spelling without a plug-in's folder.
std::string without_folder(const std::string& strategy);

}  // namespace sensebench
