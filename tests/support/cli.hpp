#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sensebench::test {

struct Outcome {
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// Runs a line of shell in `folder`, with the sensebench under test first on the PATH.
Outcome shell(const std::string& line, const std::filesystem::path& folder);

std::filesystem::path source_folder();
/// It holds the command and tests/lib*.so. SENSEBENCH_UNDER_TEST names another such folder.
std::filesystem::path build_folder();

using CsvRow = std::map<std::string, std::string>;

/// A reader of RFC 4180 that shares nothing with the product's.
std::vector<CsvRow> parse_csv(const std::string& text);
std::vector<CsvRow> read_csv(const std::filesystem::path& path);

/// The one row that has all these values. Throws if there is none, or more than one.
CsvRow row_where(const std::vector<CsvRow>& rows, const CsvRow& values);

}  // namespace sensebench::test
