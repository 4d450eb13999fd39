#include "bench/gate/snapshot.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/report/budget_report.hpp"
#include "bench/report/each_row.hpp"
#include "bench/report/numbers.hpp"
#include "bench/report/result_files.hpp"
#include "bench/report/run_record.hpp"
#include "bench/report/sheet.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The work and the reactions stand in a line for each number of threads. They ought to agree; the highest counts.
void read_line_into(RowFigures& row, const Sheet& sheet, const Sheet::Line& line, std::string_view file) {
  for (const FigureSpec& spec : gated_figures()) {
    if (spec.file != file) continue;
    if (const std::optional<double> value = sheet.number(line, spec.name)) {
      double& figure = row.figures[std::string(spec.name)];
      figure = std::max(figure, *value);
    } else if (spec.kind != FigureKind::kDuration) {
      throw Error(fmt::format("{} has no {} for {}; restore the file, or make the results again", sheet.name, spec.name,
                              row_name(row.key)));
    }
  }
}

/// Returns whether the sheet has the row.
bool read_row_from(const Sheet& sheet, std::string_view file, RowFigures& row) {
  std::set<std::uint32_t> seen;
  for (const Sheet::Line& line : sheet.lines) {
    if (sheet.key(line) != row.key) continue;
    const double count = sheet.find("threads") ? sheet.number(line, "threads").value_or(0) : 0;
    const auto threads = static_cast<std::uint32_t>(std::min(count, 1e6));
    if (!seen.insert(threads).second) {
      throw Error(fmt::format("{} has {} twice; make the results again", sheet.name, row_name(row.key)));
    }
    read_line_into(row, sheet, line, file);
    if (file == "timing.csv") row.tick_ms[threads] = sheet.number(line, "tick_ms_mean").value_or(0);
  }
  return !seen.empty();
}

/// Lines for another version of the level are left over from earlier results.
void read_seeds_from(const Sheet& sheet, const Heat& heat, RowFigures& row) {
  for (const Sheet::Line& line : sheet.lines) {
    if (sheet.key(line) != row.key || sheet.text(line, "level_hash") != hash_text(heat.level_hash)) continue;
    Figures& figures = row.seeds.emplace_back();
    for (const FigureSpec& spec : gated_figures()) {
      if (const std::optional<double> value = sheet.number(line, spec.name)) figures.emplace(spec.name, *value);
    }
  }
}

}  // namespace

std::span<const FigureSpec> gated_figures() {
  using enum FigureKind;
  static constexpr auto kFigures = std::to_array<FigureSpec>({
      {"correctness.csv", "expected", kPercepts, "percepts"},
      {"correctness.csv", "missed", kDefect, "pairs", "expected"},
      {"correctness.csv", "phantom", kDefect, "pairs", "expected"},
      {"correctness.csv", "wrong_grade", kDefect, "pairs", "expected"},
      {"correctness.csv", "glimpse", kDefect, "pairs", "expected"},
      {"reaction.csv", "episodes", kBasis, "episodes"},
      {"reaction.csv", "early", kOutcome, "episodes", "episodes"},
      {"reaction.csv", "late", kOutcome, "episodes", "episodes"},
      {"reaction.csv", "unnoticed", kOutcome, "episodes", "episodes"},
      {"reaction.csv", "lag_s_p50", kDuration, "s"},
      {"reaction.csv", "lag_s_p99", kDuration, "s"},
      {"reaction.csv", "reaction_s_p50", kDuration, "s"},
      {"reaction.csv", "reaction_s_p99", kDuration, "s"},
      {"reaction.csv", "reaction_s_max", kDuration, "s"},
      {"timing.csv", "pairs_tested", kWork, "a tick"},
      {"timing.csv", "rays", kWork, "a tick"},
      {"timing.csv", "nodes", kWork, "a tick"},
      {"timing.csv", "overflows", kWork, "a tick"},
      {"timing.csv", "pairs_tested_max", kWork, "a tick"},
      {"timing.csv", "rays_max", kWork, "a tick"},
      {"timing.csv", "nodes_max", kWork, "a tick"},
  });
  return kFigures;
}

std::string without_folder(const std::string& strategy) {
  return strategy.substr(strategy.rfind('/', strategy.find(':')) + 1);
}

const CaseResult* Snapshot::find_case(const std::string& case_name) const {
  const auto found = std::ranges::find(record.cases, case_name, &CaseResult::name);
  return found == record.cases.end() ? nullptr : &*found;
}

const RowFigures* Snapshot::find_row(const RowKey& key) const {
  std::vector<const RowFigures*> namesakes;
  for (const RowFigures& row : rows) {
    RowKey other = row.key;
    other.level = key.level;
    if (other == key) return &row;
    other.strategy = key.strategy;
    if (other == key && without_folder(row.key.strategy) == without_folder(key.strategy)) namesakes.push_back(&row);
  }
  return namesakes.size() == 1 ? namesakes.front() : nullptr;
}

Snapshot make_snapshot(std::string name, Results record, FileSet files) {
  Snapshot snapshot{std::move(name), std::move(record), std::move(files)};
  const auto path_of = [&](const char* file) { return (std::filesystem::path(snapshot.name) / file).string(); };
  std::map<std::string, Sheet> sheets;
  for (const auto& [file, bytes] : snapshot.files) {
    if (file.ends_with(".csv")) sheets.emplace(file, Sheet::parse(bytes, path_of(file.c_str())));
  }
  for_each_row(snapshot.record, [&](const Heat& heat, const Row& row) {
    RowFigures& added = snapshot.rows.emplace_back(RowFigures{.key = row.key, .exact = row.claim == Claim::kExact});
    for (const char* file : kFigureTables) {
      const bool there = sheets.contains(file);
      if ((there && read_row_from(sheets.at(file), file, added)) || !must_be_in(file, row)) continue;
      throw Error(fmt::format("{} {}; restore the file, or make the results again", path_of(file),
                              there ? "has no row for " + row_name(row.key) : "is missing"));
    }
    if (sheets.contains(kSeedsFile)) read_seeds_from(sheets.at(kSeedsFile), heat, added);
  });
  return snapshot;
}

Snapshot read_snapshot(const std::filesystem::path& folder) {
  Results record = read_run_record(folder);
  if (record.command != "run" && record.command != "budget" && record.command != "judge") {
    throw Error(
        fmt::format("{} was made by `{}`, whose results are not the same on every run; use run, budget or judge",
                    folder.string(), record.command));
  }
  if (!record.findings.errors.empty()) {
    throw Error(fmt::format("{} is from a run that ended in an error; mend that and run it again: {}", folder.string(),
                            record.findings.errors.front()));
  }
  FileSet files;
  for (const char* file : {"correctness.csv", "reaction.csv", "timing.csv", kSeedsFile, "run.json"}) {
    if (std::filesystem::exists(folder / file)) files[file] = read_file(folder / file);
  }
  Snapshot snapshot = make_snapshot(folder.string(), std::move(record), std::move(files));
  if (snapshot.rows.empty()) throw Error(fmt::format("{} holds no row; make the results again", folder.string()));
  return snapshot;
}

Snapshot snapshot_of(const Results& results) {
  FileSet files{{"correctness.csv", correctness_csv(results)},
                {"reaction.csv", reaction_csv(results)},
                {"timing.csv", timing_csv(results)}};
  return make_snapshot("this run", results, std::move(files));
}

}  // namespace sensebench
