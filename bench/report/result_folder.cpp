#include "bench/report/result_folder.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "bench/input/files.hpp"
#include "bench/input/names.hpp"
#include "bench/report/csv.hpp"
#include "bench/system/system.hpp"
#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace sensebench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListName = ".sensebench";

/// For each file of ours, the fingerprint of what we wrote.
using FileList = std::map<std::string, std::string>;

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
      list[line.substr(space + 1)] = line.substr(0, space);
  }
  return list;
}

/// For a folder that was copied without its hidden list.
bool looks_like_a_result(const fs::path& path, std::string_view replacement) {
  const std::string bytes = read_file(path);
  if (path.extension() != ".csv") return bytes.substr(0, 1000).find("sensebench") != std::string::npos;
  constexpr std::size_t kTellingStart = 24;
  return bytes.starts_with(replacement.substr(0, kTellingStart));
}

void check_replaceable(const fs::path& path, std::string_view replacement, const FileList& ours) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return;
  if (is_plain_file(path) && (ours.contains(path.filename().string()) || looks_like_a_result(path, replacement)))
    return;
  throw Error(fmt::format("{} is in the way, and sensebench did not write it; move it, or choose another --out",
                          path.string()));
}

/// A folder for files that are not yet whole. It takes what is left in it along when it goes.
class Staging {
 public:
  explicit Staging(const fs::path& parent) : path_(make_unique_folder(parent, ".sensebench-staging-")) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  fs::path operator/(const std::string& name) const { return path_ / name; }

 private:
  fs::path path_;
};

}  // namespace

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
    without_interruption([&] { const Staging trial(nearest); });
  } catch (const Error& error) {
    throw Error(fmt::format("--out {}: {}; choose another folder", path_.string(), error.what()));
  }
}

void ResultFolder::require_room_for(const std::vector<std::string>& names) const {
  const FileList ours = read_list(path_);
  for (const std::string& name : names) check_replaceable(path_ / name, Csv::keyed({}).text(), ours);
}

void ResultFolder::add(const std::string& name, std::string bytes) {
  if (!is_plain_name(name)) throw Error(fmt::format("'{}' cannot be the name of a result file", name));
  files_[name] = std::move(bytes);
}

void ResultFolder::write(bool remove_others) const {
  const FileList before = read_list(path_);
  FileList after = remove_others ? FileList{} : before;
  for (const auto& [name, bytes] : files_) {
    check_replaceable(path_ / name, bytes, before);
    after[name] = fingerprint(bytes);
  }
  std::string list;
  for (const auto& [name, print] : after) list += fmt::format("{} {}\n", print, name);

  // All that can run out of space happens in the staging folder. What is left are renames, which need none.
  try {
    without_interruption([&] {
      fs::create_directories(path_);
      const Staging staging(path_);
      for (const auto& [name, bytes] : files_) write_file(staging / name, bytes);
      write_file(staging / kListName, list);
      for (const auto& [name, bytes] : files_) fs::rename(staging / name, path_ / name);
      fs::rename(staging / kListName, path_ / kListName);
      for (const auto& [name, print] : before) {
        const fs::path old = path_ / name;
        if (!after.contains(name) && is_plain_file(old) && fingerprint(read_file(old)) == print) fs::remove(old);
      }
    });
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("the results did not reach {}: {}; free some space, or choose another --out",
                            path_.string(), error.what()));
  }
}

}  // namespace sensebench
