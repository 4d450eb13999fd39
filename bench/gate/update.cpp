#include "bench/gate/update.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "bench/level/scene_file.hpp"
#include "bench/results/tables.hpp"
#include "bench/text/text.hpp"

namespace sensebench {
namespace {

/// The lines for both senses together are sums of other lines, and there is one for every two strategies.
std::string without_pairings(const std::string& reaction_csv) {
  Sheet sheet = Sheet::parse(reaction_csv, "reaction.csv");
  std::erase_if(sheet.lines, [&](const Sheet::Line& line) { return is_both_senses(sheet.key(line)); });
  return sheet.csv();
}

std::string keep_unchanged_lines(Sheet sheet, const Sheet& old) {
  if (sheet.columns != old.columns) return sheet.csv();
  const auto deterministic_part = [&](Sheet::Line line) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (varies_between_runs(sheet.columns[i])) line[i].clear();
    }
    return line;
  };
  std::map<Sheet::Line, const Sheet::Line*> old_lines;
  for (const Sheet::Line& line : old.lines) old_lines.emplace(deterministic_part(line), &line);
  for (Sheet::Line& line : sheet.lines) {
    if (const auto same = old_lines.find(deterministic_part(line)); same != old_lines.end()) line = *same->second;
  }
  return sheet.csv();
}

/// The parts of run.json that a rerun needs, without the date and the machine.
std::vector<nlohmann::json> substance_of(const std::string& run_json) {
  const nlohmann::json json = nlohmann::json::parse(decode_text(run_json));
  return {json.at("command"), json.value("level_reading", 1), json.at("cases"), json.value("working_folder", ""),
          json.value("working_place", "")};
}

}  // namespace

FileSet baseline_files(const Snapshot& accepted, const std::optional<Snapshot>& old, const SceneReplayer& replayer) {
  FileSet files = accepted.files;
  files.erase("seeds.csv");
  if (files.contains("reaction.csv")) files["reaction.csv"] = without_pairings(files.at("reaction.csv"));
  for_each_comparison(accepted.record, [&](const CaseResult& result, const Comparison& comparison) {
    const std::string name = scene_file_name(comparison.level_hash, comparison.navmesh_hash);
    // An engine's recording cannot be played on another level than its own.
    if (files.contains(name) || accepted.record.command == "judge") return;
    if (auto bytes = replayer.scene_file(read_scenario(result.settings), comparison)) files[name] = std::move(*bytes);
  });
  if (!old) return files;

  bool changed = files.size() != old->files.size();
  for (auto& [name, bytes] : files) {
    if (!old->files.contains(name)) {
      changed = true;
    } else if (name.ends_with(".csv")) {
      const Sheet old_sheet = Sheet::parse(old->files.at(name), name);
      bytes = keep_unchanged_lines(Sheet::parse(bytes, name), old_sheet);
      changed = changed || bytes != old_sheet.csv();
    } else if (name == kRecordFile) {
      changed = changed || substance_of(bytes) != substance_of(old->files.at(name));
    } else {
      changed = changed || bytes != old->files.at(name);
    }
  }
  return changed ? files : old->files;
}

}  // namespace sensebench
