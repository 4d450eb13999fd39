#include "bench/report/merge.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/draw/figures.hpp"
#include "bench/results/run_record.hpp"
#include "bench/results/shard.hpp"
#include "bench/results/tables.hpp"
#include "bench/text/files.hpp"
#include "bench/text/json.hpp"
#include "bench/text/text.hpp"
#include "core/base/error.hpp"

namespace sensebench {
namespace {

using Folders = std::span<const std::filesystem::path>;
using MergedJson = nlohmann::ordered_json;

constexpr std::array kMergedTables{"timing.csv",   "correctness.csv", "causes.csv",   "mismatches.csv", "exposure.csv",
                                   "reaction.csv", "episodes.csv",    "capacity.csv", "gate.csv",       "outcomes.csv",
                                   "plays.csv",    "heat_maps.csv",   "breakdown.csv"};
constexpr std::array kProvenanceKeys{"sensebench", "date",   "commit", "compiler", "flags",
                                     "libraries",  "system", "cpu",    "cores",    "instruction_sets"};

/// Every run of `simulate` plays the reference beside its strategies, so its row alone may be in several folders.
bool is_reference_play(const Results& merged, const RowKey& key) {
  return merged.command == "simulate" && is_reference(key);
}

void merge_comparison(const Results& merged, std::vector<Comparison>& comparisons, const Comparison& comparison,
                      const std::string& folder) {
  const auto known = std::ranges::find(comparisons, comparison.crowd, &Comparison::crowd);
  if (known == comparisons.end()) return comparisons.push_back(comparison);
  if (known->level_hash != comparison.level_hash) {
    throw Error(fmt::format("{} has another version of {} than an earlier folder; compare the two with gate", folder,
                            comparison.level));
  }
  for (const Row& row : comparison.rows) {
    if (std::ranges::count(known->rows, row.key, &Row::key) > 0) {
      if (is_reference_play(merged, row.key)) continue;
      throw Error(fmt::format("{} comes twice, the second time in {}; leave one out, or compare the two with gate",
                              row_name(row.key), folder));
    }
    known->rows.push_back(row);
  }
}

/// Runs of one case with other strategies or crowd sizes go together.
void merge_case(Results& merged, const CaseResult& result, const std::string& folder) {
  const auto known = std::ranges::find(merged.cases, result.name, &CaseResult::name);
  if (known == merged.cases.end()) return merged.cases.push_back(result);
  const auto essence = [](Setting settings) {
    for (const char* key : {"agents", "run"}) settings.erase(key);
    return settings.to_toml();
  };
  if (result.comparisons.empty() || essence(known->settings) != essence(result.settings)) {
    throw Error(fmt::format("{} has a second case named {}; give the cases different names", folder, result.name));
  }
  for (const Comparison& comparison : result.comparisons)
    merge_comparison(merged, known->comparisons, comparison, folder);
}

Results merge_records(Folders folders) {
  Results merged;
  for (const std::filesystem::path& folder : folders) {
    const Results record = read_run_record(folder);
    if (&folder == &folders.front()) merged.command = record.command;
    if (record.command != merged.command) {
      throw Error(fmt::format("{} was made by `{}` and {} by `{}`; report on them apart", folders.front().string(),
                              merged.command, folder.string(), record.command));
    }
    for (const CaseResult& result : record.cases) merge_case(merged, result, folder.string());
    for (const auto list : {&Findings::errors, &Findings::failures, &Findings::inconclusive, &Findings::warnings,
                            &Findings::notes, &Findings::diagnoses}) {
      std::ranges::copy(record.findings.*list, std::back_inserter(merged.findings.*list));
    }
  }
  return merged;
}

/// The runs that a run.json describes: several, if it came from a merge itself.
MergedJson parts_of(const MergedJson& record) {
  MergedJson earlier = record.value("parts", MergedJson());
  if (earlier.is_array() && !earlier.empty() && std::ranges::all_of(earlier, &MergedJson::is_object)) return earlier;
  MergedJson part;
  for (const MergedJson& each : record.at("cases")) part["cases"].push_back(each.at("name"));
  for (const char* key : kProvenanceKeys) part[key] = record.value(key, MergedJson());
  return MergedJson::array({part});
}

/// The record describes the machines that ran the cases, and not this one.
std::string merged_run_json(Results& merged, Folders folders, const std::filesystem::path& destination) {
  MergedJson parts = MergedJson::array();
  int level_reading = std::numeric_limits<int>::max();
  for (const std::filesystem::path& folder : folders) {
    const MergedJson record = MergedJson::parse(read_text(folder / "run.json"));
    level_reading = std::min(level_reading, record.value("level_reading", 1));
    for (const MergedJson& part : parts_of(record)) parts.push_back(part);
    if (record.value("commit", MergedJson()) != parts.front()["commit"]) {
      merged.findings.notes.push_back(
          fmt::format("{} was made by another commit than {}", folder.string(), folders.front().string()));
    }
  }
  MergedJson json = MergedJson::parse(run_json(merged, destination));
  for (const char* key : kProvenanceKeys) json[key] = parts.front()[key];
  json["level_reading"] = level_reading;
  if (parts.size() > 1) json["parts"] = parts;
  return json_text(json);
}

/// Takes along the pictures that a folder's heat_maps.csv lists. `prefix` keeps their names apart from other folders'.
void carry_heat_maps(Sheet& list, const std::filesystem::path& folder, const std::string& prefix, FileSet& files) {
  constexpr std::string_view kStart = "heat-";
  for (Sheet::Line& line : list.lines) {
    const std::string file = list.text(line, "file");
    if (!file.starts_with(kStart) || !file.ends_with(".svg") || file.find_first_of("/\\\n") != std::string::npos)
      throw Error(fmt::format("{} lists '{}', which is no heat map; make those results again", list.name, file));
    const std::string renamed = fmt::format("{}{}{}", kStart, prefix, file.substr(kStart.size()));
    line[*list.find("file")] = renamed;
    if (std::filesystem::exists(folder / file)) files[renamed] = read_file(folder / file);
  }
}

/// Takes out of `part` the reference's plays that `whole` has already. Their outcomes must be the same.
void drop_repeated_plays(Sheet& part, const Sheet& whole, const Results& merged) {
  std::set<RowKey> known;
  for (const Sheet::Line& line : whole.lines) {
    if (const RowKey key = whole.key(line); is_reference_play(merged, key)) known.insert(key);
  }
  const auto is_repeated = [&](const Sheet::Line& line) { return known.contains(part.key(line)); };
  for (const Sheet::Line& line : part.lines) {
    if (!is_repeated(line) || !part.find("outcome") || std::ranges::count(whole.lines, line) > 0) continue;
    throw Error(fmt::format("{} played otherwise in {} than in an earlier folder; report on them apart",
                            row_name(part.key(line)), part.name));
  }
  std::erase_if(part.lines, is_repeated);
}

std::optional<Sheet> merge_table(const std::string& name, Folders folders, const Results& merged, FileSet& files) {
  std::optional<Sheet> whole;
  for (const std::filesystem::path& folder : folders) {
    if (!std::filesystem::exists(folder / name)) continue;
    Sheet part = Sheet::parse(read_file(folder / name), (folder / name).string());
    if (!whole) whole = Sheet{.name = part.name, .columns = part.columns};
    if (part.columns != whole->columns) {
      throw Error(fmt::format("{} has other columns than {}; make both with one version of sensebench", part.name,
                              whole->name));
    }
    drop_repeated_plays(part, *whole, merged);
    if (name == HeatMapRow::kFile)
      carry_heat_maps(part, folder, folders.size() > 1 ? fmt::format("{}-", &folder - folders.data() + 1) : "", files);
    std::ranges::copy(part.lines, std::back_inserter(whole->lines));
  }
  if (!whole) return whole;
  std::ranges::stable_sort(whole->lines, {}, [&](const Sheet::Line& line) {
    return std::ranges::find(merged.cases, whole->text(line, "case"), &CaseResult::name);
  });
  if (const std::optional<std::size_t> id = whole->find("id")) {
    std::size_t number = 0;
    for (Sheet::Line& line : whole->lines)
      line[*id] = (line[*id].starts_with('e') ? "e" : "") + std::to_string(++number);
  }
  return whole;
}

std::optional<std::string> merge_benchmarks(Folders folders) {
  MergedJson whole;
  for (const std::filesystem::path& folder : folders) {
    const std::filesystem::path file = folder / "benchmark.json";
    if (!std::filesystem::exists(file)) continue;
    try {
      MergedJson part = MergedJson::parse(read_text(file));
      if (whole.is_null()) whole = {{"context", part.at("context")}, {"benchmarks", MergedJson::array()}};
      MergedJson& entries = whole["benchmarks"];
      const std::size_t families = entries.empty() ? 0 : entries.back().at("family_index").get<std::size_t>() + 1;
      for (MergedJson& entry : part.at("benchmarks")) {
        entry["family_index"] = families + entry.at("family_index").get<std::size_t>();
        entries.push_back(std::move(entry));
      }
    } catch (const MergedJson::exception& error) {
      throw Error(fmt::format("{} is damaged ({}); make those results again", file.string(), error.what()));
    }
  }
  return whole.is_null() ? std::nullopt : std::optional(json_text(whole));
}

/// A shard that lost a file on its way here would leave a hole that nobody sees.
void check_nothing_is_lost(const std::filesystem::path& folder) {
  const Results record = read_run_record(folder);
  if (record.command != "run" && record.command != "budget") return;
  if (!record.findings.errors.empty()) return;
  for_each_row(record, [&](const Comparison& /*comparison*/, const Row& row) {
    for (const char* table : kFigureTables) {
      if (must_be_in(table, row)) require_file(folder / table);
    }
  });
}

}  // namespace

Merged merge_results(Folders folders, const std::filesystem::path& destination) {
  for (const std::filesystem::path& folder : folders) check_nothing_is_lost(folder);
  const std::vector<std::string> suite = check_shards(folders);
  Merged merged{.record = merge_records(folders)};
  std::ranges::stable_sort(merged.record.cases, {},
                           [&](const CaseResult& result) { return std::ranges::find(suite, result.name); });
  merged.files["run.json"] = merged_run_json(merged.record, folders, destination);
  for (const char* name : kMergedTables) {
    if (const std::optional<Sheet> table = merge_table(name, folders, merged.record, merged.files))
      merged.files[name] = table->csv();
  }
  if (std::optional<std::string> benchmarks = merge_benchmarks(folders)) {
    merged.files["benchmark.json"] = std::move(*benchmarks);
  }
  for (const std::filesystem::path& folder : folders) {
    if (std::filesystem::exists(folder / kFiguresFile)) merged.files[kFiguresFile] += read_text(folder / kFiguresFile);
  }
  return merged;
}

}  // namespace sensebench
