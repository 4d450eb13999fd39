#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sensebench {

/// The bytes of a result folder's files, by name.
using FileSet = std::map<std::string, std::string>;

/// A set of files that replaces the last set in a folder, whole or not at all.
///
/// The folder may hold anything else, so a hidden list says which files are ours and what they held. A file that is not
/// on it is never replaced, unless it is plainly a result, and a file that was edited is never removed.
class ResultFolder {
 public:
  /// Throws an Error now, before the long work, if nothing could be written there.
  explicit ResultFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const FileSet& files() const { return files_; }
  /// Throws now the Error that writing would, if a stranger's file has one of these names. A CSV file is a keyed one.
  void require_room_for(const std::vector<std::string>& names) const;
  /// Throws an Error unless `name` is a plain file name, so that nothing lands outside the folder.
  void add(const std::string& name, std::string bytes);

  /// Writes the files, and removes those of the last set that this one does not have.
  void replace_all() const { write(true); }
  /// Writes the files into the last set.
  void add_to_existing() const { write(false); }

 private:
  void write(bool remove_others) const;

  std::filesystem::path path_;
  FileSet files_;
};

}  // namespace sensebench
