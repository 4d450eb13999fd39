#include "bench/gate/snapshot.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "bench/level/scene_file.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/tables.hpp"
#include "bench/sensors/plugin/label.hpp"
#include "bench/text/files.hpp"
#include "bench/text/numbers.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

/// The work and the reactions are repeated for each number of threads. They ought to agree; the highest counts.
void read_figures(const Sheet& sheet, const Sheet::Line& line, std::string_view file, RowFigures& row) {
  for (const FigureSpec& spec : gated_figures()) {
    if (spec.file != file) continue;
    if (const std::optional<double> value = sheet.number(line, spec.name)) {
      double& figure = row.figures[std::string(spec.name)];
      figure = std::max(figure, *value);
    } else if (spec.kind != FigureKind::kDuration) {
      reject_result_file(sheet.name, fmt::format("has no {} for {}", spec.name, row_name(row.row.key)));
    }
  }
}

/// Reads one of kFigureTables, which must have each row that belongs in it, once for each number of threads.
void read_figure_table(const Sheet& sheet, std::string_view file, std::map<RowKey, RowFigures>& rows) {
  std::map<RowKey, std::set<std::optional<double>>> seen;
  for (const Sheet::Line& line : sheet.lines) {
    const auto found = rows.find(sheet.key(line));
    if (found == rows.end()) continue;
    auto& [key, row] = *found;
    const std::optional<double> threads = sheet.find("threads") ? sheet.number(line, "threads") : std::nullopt;
    if (!seen[key].insert(threads).second) reject_result_file(sheet.name, fmt::format("has {} twice", row_name(key)));
    read_figures(sheet, line, file, row);
    if (file == CorrectnessRow::kFile) row.row.score = read_row<CorrectnessRow>(sheet, line).score;
    if (file != TimingRow::kFile) continue;
    const auto timing = read_row<TimingRow>(sheet, line);
    row.tick_ms[timing.threads] = timing.ms.mean;
    row.result_hash = timing.result_hash;
  }
  for (const auto& [key, row] : rows) {
    if (must_be_in(file, row.row) && !seen.contains(key))
      reject_result_file(sheet.name, "has no row for " + row_name(key));
  }
}

void read_causes(const Sheet& sheet, std::map<RowKey, RowFigures>& rows) {
  for (auto& [key, row] : rows) row.has_causes = true;
  for (const Sheet::Line& line : sheet.lines) {
    const auto row = rows.find(sheet.key(line));
    if (row == rows.end() || !row->second.row.score) continue;
    const auto counted = read_row<CauseRow>(sheet, line);
    row->second.row.score->causes[{counted.verdict, counted.cause}] += counted.pairs;
  }
}

void read_seeds(const Sheet& sheet, Snapshot& snapshot) {
  std::map<RowKey, std::string> level_hashes;
  for_each_row(snapshot.record, [&](const Comparison& comparison, const Row& row) {
    level_hashes[row.key] = hash_text(comparison.level_hash);
  });
  for (const Sheet::Line& line : sheet.lines) {
    // Lines for another version of the level are left over from earlier results.
    const auto level_hash = level_hashes.find(sheet.key(line));
    if (level_hash == level_hashes.end() || level_hash->second != sheet.text(line, "level_hash")) continue;
    Figures& figures = snapshot.rows.at(level_hash->first).seeds.emplace_back();
    for (const FigureSpec& spec : gated_figures()) {
      if (const std::optional<double> value = sheet.number(line, spec.name)) figures.emplace(spec.name, *value);
    }
  }
}

Snapshot make_snapshot(std::string name, Results record, FileSet files) {
  Snapshot snapshot{std::move(name), std::move(record), std::move(files)};
  for (const CaseResult& result : snapshot.record.cases)
    snapshot.case_indices.emplace(result.name, &result - snapshot.record.cases.data());
  for_each_row(snapshot.record,
               [&](const Comparison& /*comparison*/, const Row& row) { snapshot.rows[row.key].row = row; });

  const auto path_of = [&](const char* file) { return (std::filesystem::path(snapshot.name) / file).string(); };
  const auto sheet_of = [&](const char* file) { return Sheet::parse(snapshot.files.at(file), path_of(file)); };
  for (const char* file : kFigureTables) {
    if (snapshot.files.contains(file)) {
      read_figure_table(sheet_of(file), file, snapshot.rows);
    } else if (std::ranges::any_of(snapshot.rows,
                                   [&](const auto& entry) { return must_be_in(file, entry.second.row); })) {
      reject_result_file(path_of(file), "is missing");
    }
  }
  if (snapshot.files.contains("causes.csv")) read_causes(sheet_of("causes.csv"), snapshot.rows);
  if (snapshot.files.contains("seeds.csv")) read_seeds(sheet_of("seeds.csv"), snapshot);
  return snapshot;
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

const CaseResult* Snapshot::find_case(const std::string& case_name) const {
  const auto found = case_indices.find(case_name);
  return found == case_indices.end() ? nullptr : &record.cases[found->second];
}

Snapshot read_snapshot(const std::filesystem::path& folder) {
  const FolderLock lock(folder, FolderLock::Use::kRead);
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
  std::set<std::string> names{"correctness.csv", "causes.csv", "reaction.csv", "timing.csv", "seeds.csv", kRecordFile};
  for_each_comparison(record, [&](const CaseResult& /*result*/, const Comparison& comparison) {
    names.insert(scene_file_name(comparison.level_hash, comparison.navmesh_hash));
  });
  FileSet files;
  for (const std::string& name : names) {
    if (std::filesystem::exists(folder / name)) files[name] = read_file(folder / name);
  }
  Snapshot snapshot = make_snapshot(folder.string(), std::move(record), std::move(files));
  if (snapshot.rows.empty()) throw Error(fmt::format("{} holds no row; make the results again", folder.string()));
  if (has_coarser_causes(snapshot.files.at(kRecordFile))) {
    for (auto& [key, row] : snapshot.rows) row.has_coarser_causes = true;
  }
  return snapshot;
}

Snapshot snapshot_of(const Results& results) {
  const Tables tables = tables_of(results);
  FileSet files{{CorrectnessRow::kFile, TableWriter(tables.correctness).text()},
                {CauseRow::kFile, TableWriter(tables.causes).text()},
                {ReactionRow::kFile, TableWriter(tables.reactions).text()},
                {TimingRow::kFile, TableWriter(tables.timing).text()}};
  return make_snapshot("this run", results, std::move(files));
}

const Row* find_row(const Comparison& comparison, const RowKey& key) {
  std::vector<const Row*> namesakes;
  for (const Row& row : comparison.rows) {
    if (row.key.sense != key.sense || row.key.schedule != key.schedule) continue;
    if (row.key.strategy == key.strategy) return &row;
    if (plugin::file_and_options(row.key.strategy) == plugin::file_and_options(key.strategy)) namesakes.push_back(&row);
  }
  return namesakes.size() == 1 ? namesakes.front() : nullptr;
}

}  // namespace sensebench
