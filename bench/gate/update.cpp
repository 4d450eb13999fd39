#include "bench/gate/update.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "bench/input/text.hpp"
#include "bench/report/sheet.hpp"

namespace sensebench {
namespace {

bool varies_between_runs(const std::string& column) {
  return column.starts_with("tick_ms") || column == "cold_ms" || column == "setup_ms" || column == "memory_bytes" ||
         column == "frame_verdict" || column == "result_hash";
}

/// They are sums of other lines, and there is one for every two strategies.
std::string without_pairings(const std::string& reaction_csv) {
  Sheet sheet = Sheet::parse(reaction_csv, "reaction.csv");
  std::erase_if(sheet.lines, [&](const Sheet::Line& line) { return sheet.text(line, "sense") == "both"; });
  return sheet.csv();
}

std::string keep_unchanged_lines(Sheet sheet, const Sheet& old) {
  if (sheet.columns != old.columns) return sheet.csv();
  for (Sheet::Line& line : sheet.lines) {
    const auto same = std::ranges::find_if(old.lines, [&](const Sheet::Line& old_line) {
      for (std::size_t i = 0; i < line.size(); ++i) {
        if (line[i] != old_line[i] && !varies_between_runs(sheet.columns[i])) return false;
      }
      return true;
    });
    if (same != old.lines.end()) line = *same;
  }
  return sheet.csv();
}

/// What a rerun needs of run.json, as against when and where it was made.
std::vector<nlohmann::json> substance_of(const std::string& run_json) {
  nlohmann::json json = nlohmann::json::parse(decode_text(run_json));
  for (nlohmann::json& each : json.at("cases")) each.at("settings").erase("run");  // The rows say the same.
  return {json.at("command"), json.at("cases"), json.value("working_folder", "")};
}

}  // namespace

FileSet baseline_files(const Snapshot& accepted, const std::optional<Snapshot>& old) {
  FileSet files = accepted.files;
  if (files.contains("reaction.csv")) files["reaction.csv"] = without_pairings(files.at("reaction.csv"));
  if (!old) return files;
  bool changed = files.size() != old->files.size();
  for (auto& [name, bytes] : files) {
    if (name == "run.json") continue;
    if (!old->files.contains(name)) {
      changed = true;
      continue;
    }
    const Sheet old_sheet = Sheet::parse(old->files.at(name), name);
    bytes = keep_unchanged_lines(Sheet::parse(bytes, name), old_sheet);
    changed = changed || bytes != old_sheet.csv();
  }
  return changed || substance_of(files.at("run.json")) != substance_of(old->files.at("run.json")) ? files : old->files;
}

}  // namespace sensebench
