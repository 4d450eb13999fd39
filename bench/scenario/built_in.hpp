#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace sensebench {

/// A file from fixtures/ that is built into the binary.
struct BuiltInFile {
  std::string_view folder;  ///< "scenarios", "suites" or "conformance".
  std::string_view name;    ///< Without its ending.
  std::string_view text;
};

/// In order of folder and name. The build generates the definition.
std::span<const BuiltInFile> built_in_files();

inline std::vector<BuiltInFile> built_in_files(std::string_view folder) {
  std::vector<BuiltInFile> files;
  for (const BuiltInFile& file : built_in_files()) {
    if (file.folder == folder) files.push_back(file);
  }
  return files;
}

}  // namespace sensebench
