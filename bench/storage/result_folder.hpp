#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/system/folder_lock.hpp"

namespace sensebench {

/// The bytes of a result folder's files, by name.
using FileSet = std::map<std::string, std::string>;

/// Every reader starts from this file, so a folder that lacks it is refused.
inline constexpr const char* kRecordFile = "run.json";

/// Whether the folder holds what `gate --update` writes: a run's figures, and none of its samples.
bool holds_a_baseline(const std::filesystem::path& folder);

/// A set of files on its way into a folder. The folder holds one run's results at any moment, even after a kill, and
/// beside them those of `validate` and `inspect`.
///
/// It may hold anything else too, so a hidden list says which files are ours and what they held. A file that neither
/// matches that list nor has our signature is never replaced, and a file that was edited is never removed.
class ResultFolder {
 public:
  /// Throws an Error now, before the long work, if nothing could be written there.
  explicit ResultFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const FileSet& files() const { return files_; }

  /// Throws now the Error that writing would, if the folder is a baseline or a user's file has one of these names.
  void require_room_for(const std::vector<std::string>& names) const;
  /// Locks out other processes from now on, for files that are made from what the folder holds.
  void lock() { lock_ = std::make_unique<FolderLock>(path_, FolderLock::Use::kWrite); }

  /// Throws an Error unless `name` is a plain file name, so that nothing lands outside the folder.
  void add(const std::string& name, std::string bytes);

  /// Writes the files in place of the last set. If another command made that set, or a file of it was edited, the set
  /// moves to a subfolder, whose path is returned.
  std::optional<std::filesystem::path> replace_all() const { return write(Mode::kReplace); }
  /// The one way to replace a baseline.
  void replace_baseline() const { write(Mode::kBaseline); }
  /// Writes the files into the last set.
  void add_to_existing() const { write(Mode::kAdd); }

 private:
  enum class Mode : std::uint8_t { kReplace, kBaseline, kAdd };
  std::optional<std::filesystem::path> write(Mode mode) const;

  std::filesystem::path path_;
  FileSet files_;
  std::unique_ptr<FolderLock> lock_;
};

}  // namespace sensebench
