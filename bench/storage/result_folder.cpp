#include "bench/storage/result_folder.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/storage/own_files.hpp"
#include "bench/storage/staging.hpp"
#include "bench/system/system.hpp"
#include "bench/text/files.hpp"
#include "bench/text/json.hpp"
#include "bench/text/names.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListName = ".sensebench";
constexpr const char* kStagingPrefix = ".sensebench-staging-";

/// A folder that was copied may have lost its hidden list. Files of these names still belong to a run, if they have our
/// signature.
constexpr auto kRunFileNames = std::to_array<std::string_view>(
    {"run.json",      "timing.csv",    "benchmark.json", "correctness.csv", "causes.csv",   "mismatches.csv",
     "exposure.csv",  "reaction.csv",  "episodes.csv",   "capacity.csv",    "outcomes.csv", "plays.csv",
     "positions.csv", "heat_maps.csv", "heat.csv",       "pictures.jsonl",  "report.html",  "shard.json",
     "gate.*",        "seeds.csv",     "scene-*.bin",    "breakdown.csv",   "findings.csv", "watched.csv",
     "way.csv",       "sound.csv",     "scan.json",      "plans.json"});

/// The name of each file of ours, and the fingerprint of what we wrote.
using FileList = std::set<std::pair<std::string, std::string>>;

std::string fingerprint(std::string_view bytes) { return fmt::format("{:016x}", Hasher().add(bytes).value()); }

bool is_plain_name(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && name.find_first_of("/\\\n") == std::string::npos;
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(path, ignored));
}

FileList read_list(const fs::path& folder) {
  FileList list;
  if (!is_plain_file(folder / kListName)) return list;
  for (const std::string& line : split(read_file(folder / kListName), '\n')) {
    const std::size_t space = line.find(' ');
    if (space != std::string::npos && is_plain_name(line.substr(space + 1)))
      list.emplace(line.substr(space + 1), line.substr(0, space));
  }
  return list;
}

bool is_listed(const std::string& name, const FileList& list) {
  const auto first = list.lower_bound({name, ""});
  return first != list.end() && first->first == name;
}

template <typename Has>
bool is_baseline(const Has& has) {
  return has(kRecordFile) && (has("timing.csv") || has("reaction.csv")) && !has("benchmark.json") &&
         !has("mismatches.csv") && !has("episodes.csv");
}

std::string list_text(const FileList& list) {
  std::string text;
  for (const auto& [name, print] : list) text += fmt::format("{} {}\n", print, name);
  return text;
}

/// Sets of files that share no name, and so can share a folder.
enum class FileFamily : std::uint8_t { kRun, kValidation, kInspection };

FileFamily family_of(const std::string& name) {
  if (name == "level.svg") return FileFamily::kInspection;
  return name.starts_with("validate.") ? FileFamily::kValidation : FileFamily::kRun;
}

void check_replaceable(const fs::path& path, const FileList& ours) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return;
  if (!is_plain_file(path)) refuse_to_replace(path, "--out");
  const std::string name = path.filename().string();
  const std::string bytes = read_file(path);
  if (!ours.contains({name, fingerprint(bytes)}) && !has_our_signature(name, bytes)) refuse_to_replace(path, "--out");
}

void refuse_a_baseline(const fs::path& folder) {
  if (!holds_a_baseline(folder)) return;
  throw Error(
      fmt::format("{} is a baseline, which only `gate --update` changes; choose another --out", folder.string()));
}

/// The files that the next set replaces: the files that it overwrites, and the rest of their family but for those that
/// were edited.
FileSet read_last_set(const fs::path& folder, const FileList& ours, const FileSet& next) {
  FileSet last;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (!is_plain_file(entry.path()) || family_of(name) != family_of(next.begin()->first)) continue;
    const bool listed = is_listed(name, ours);
    const auto fits = [&](std::string_view pattern) { return matches(pattern, name); };
    if (!listed && !next.contains(name) && std::ranges::none_of(kRunFileNames, fits)) continue;
    std::string bytes = read_file(entry.path());
    if (next.contains(name) || (listed ? ours.contains({name, fingerprint(bytes)}) : has_our_signature(name, bytes)))
      last.emplace(name, std::move(bytes));
  }
  return last;
}

/// The command that made a set, in one word; empty if it has no record that can be read.
std::string maker_of(const FileSet& files) {
  if (!files.contains(kRecordFile)) return "";
  // The record of a gate's rerun names the command that it reran. Every other command writes a page.
  if (files.contains("gate.csv") && !files.contains("report.html")) return "gate";
  const nlohmann::json record = nlohmann::json::parse(files.at(kRecordFile), nullptr, false);
  if (!record.contains("command") || !record["command"].is_string()) return "";
  const std::string word = split(record["command"].get<std::string>(), ' ').front();
  return is_plain_name(word) ? word : "";
}

/// Keeps a copy of the last set if the next is not simply a newer form of it.
std::optional<fs::path> set_aside_if_wanted(const FileSet& last, const FileSet& next, const FileList& ours,
                                            const fs::path& folder) {
  const std::string maker = maker_of(last);
  const auto was_edited = [&](const auto& file) {
    return is_listed(file.first, ours) && !ours.contains({file.first, fingerprint(file.second)});
  };
  const bool becomes_baseline = is_baseline([&](const char* name) { return next.contains(name); });
  if (maker.empty() || (maker == maker_of(next) && !becomes_baseline && std::ranges::none_of(last, was_edited)))
    return std::nullopt;

  ResultFolder aside(folder / ("earlier-" + maker));
  for (const auto& [name, bytes] : last) aside.add(name, bytes);
  nlohmann::ordered_json record = nlohmann::ordered_json::parse(last.at(kRecordFile));
  if (record.contains("working_folder") && record["working_folder"].is_string()) {
    record["working_folder"] = "../" + record["working_folder"].get<std::string>();
    aside.add(kRecordFile, json_text(record));
  }
  aside.replace_all();
  return aside.path();
}

/// run.json is removed first and written last, and all old files are removed before any new one appears. So whenever
/// the process is killed, the folder holds files of one set, and a record only if that set is whole.
void swap_sets(const fs::path& folder, const FileSet& last, const FileSet& next, FileList list, bool keeps_list) {
  // Writers take turns, so any staging folder that is here now was left by a kill.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(kStagingPrefix)) fs::remove_all(entry.path());
  }
  FileList written;
  for (const auto& [name, bytes] : next) written.emplace(name, fingerprint(bytes));

  // All that can run out of space happens in the staging folder. What is left are renames, which need none.
  const Staging staging(folder, kStagingPrefix);
  for (const auto& [name, bytes] : next) write_file(staging / name, bytes);
  list.insert(written.begin(), written.end());
  write_file(staging / ".both-lists", list_text(list));
  std::erase_if(list, [&](const auto& entry) {
    if (next.contains(entry.first)) return !written.contains(entry);
    return last.contains(entry.first) || !is_plain_file(folder / entry.first);
  });
  write_file(staging / kListName, list_text(list));

  if (keeps_list) fs::rename(staging / ".both-lists", folder / kListName);
  if (last.contains(kRecordFile)) fs::remove(folder / kRecordFile);
  for (const auto& [name, bytes] : last) fs::remove(folder / name);
  for (const auto& [name, bytes] : next) {
    if (name != kRecordFile) fs::rename(staging / name, folder / name);
  }
  if (next.contains(kRecordFile)) fs::rename(staging / kRecordFile, folder / kRecordFile);
  if (keeps_list) fs::rename(staging / kListName, folder / kListName);
}

}  // namespace

bool holds_a_baseline(const fs::path& folder) {
  return is_baseline([&](const char* name) { return is_plain_file(folder / name); });
}

ResultFolder::ResultFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw Error("--out is empty; name a folder");
  std::error_code ignored;
  fs::path nearest = path_;
  while (!nearest.empty() && nearest != nearest.root_path() && !fs::exists(nearest, ignored))
    nearest = nearest.parent_path();
  if (nearest.empty()) nearest = ".";
  if (!fs::is_directory(nearest, ignored)) {
    throw Error(fmt::format("--out: {} is a file; name a folder", nearest.string()));
  }
  try {
    without_interruption([&] { const Staging trial(nearest, ".sensebench-trial-"); });
  } catch (const Error& error) {
    throw Error(fmt::format("--out {}: {}; choose another folder", path_.string(), error.what()));
  }
}

void ResultFolder::require_room_for(const std::vector<std::string>& names) const {
  const FolderLock lock(path_, FolderLock::Use::kRead);
  refuse_a_baseline(path_);
  const FileList ours = read_list(path_);
  for (const std::string& name : names) check_replaceable(path_ / name, ours);
}

void ResultFolder::add(const std::string& name, std::string bytes) {
  if (!is_plain_name(name)) throw Error(fmt::format("'{}' cannot be the name of a result file", name));
  files_[name] = std::move(bytes);
}

std::optional<fs::path> ResultFolder::write(Mode mode) const {
  std::error_code ignored;
  fs::create_directories(path_, ignored);
  std::optional<FolderLock> lock;
  if (!lock_) lock.emplace(path_, FolderLock::Use::kWrite);

  if (mode == Mode::kReplace) refuse_a_baseline(path_);
  const FileList ours = read_list(path_);
  for (const auto& [name, bytes] : files_) check_replaceable(path_ / name, ours);

  std::optional<fs::path> aside;
  try {
    without_interruption([&] {
      const FileSet last = mode == Mode::kAdd ? FileSet{} : read_last_set(path_, ours, files_);
      if (!holds_a_baseline(path_)) aside = set_aside_if_wanted(last, files_, ours, path_);
      // A baseline's list is committed with it, so a page that is written beside it leaves the list alone.
      swap_sets(path_, last, files_, ours, mode != Mode::kAdd || !holds_a_baseline(path_));
    });
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("the results did not reach {}: {}; free some space, or choose another --out",
                            path_.string(), error.what()));
  }
  return aside;
}

}  // namespace sensebench
