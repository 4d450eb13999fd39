#include "tests/support/cli.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/support/files.hpp"

namespace sensebench::test {
namespace {

/// The tests keep their baked navmeshes with the build, and out of the user's own cache.
const int kCacheIsSet = set_variable("SENSEBENCH_CACHE", (build_folder() / "test-cache").string());

}  // namespace

#ifndef _WIN32
Outcome shell(const std::string& line, const std::filesystem::path& folder) {
  const TempFolder streams;
  const std::string script = streams.write("line.sh", line).string();
  const int status =
      std::system(fmt::format("cd '{}' && PATH='{}':\"$PATH\" bash '{}' >'{}' 2>'{}' </dev/null", folder.string(),
                              build_folder().string(), script, (streams / "out").string(), (streams / "err").string())
                      .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(streams / "out"), read_file(streams / "err")};
}
#endif

std::filesystem::path source_folder() { return SENSEBENCH_SOURCE_DIR; }
std::filesystem::path build_folder() {
  return environment_variable("SENSEBENCH_UNDER_TEST").value_or(SENSEBENCH_BINARY_DIR);
}

std::vector<CsvRow> parse_csv(const std::string& text) {
  std::vector<std::vector<std::string>> lines{{""}};
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      quoted = !quoted;
      if (quoted && i > 0 && text[i - 1] == '"') lines.back().back() += c;
    } else if (!quoted && c == ',') {
      lines.back().emplace_back();
    } else if (!quoted && c == '\n') {
      lines.push_back({""});
    } else if (quoted || c != '\r') {
      lines.back().back() += c;
    }
  }
  std::vector<CsvRow> rows;
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    if (lines[line].size() != lines.front().size()) throw std::runtime_error(fmt::format("CSV row {} is ragged", line));
    CsvRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < lines[line].size(); ++i) row[lines.front()[i]] = lines[line][i];
  }
  return rows;
}

std::vector<CsvRow> read_csv(const std::filesystem::path& path) { return parse_csv(read_file(path)); }

CsvRow row_where(const std::vector<CsvRow>& rows, const CsvRow& values) {
  const auto fits = [&](const CsvRow& row) { return std::ranges::includes(row, values); };
  const auto count = std::ranges::count_if(rows, fits);
  if (count != 1) throw std::runtime_error(fmt::format("{} rows fit {}", count, values.begin()->second));
  return *std::ranges::find_if(rows, fits);
}

}  // namespace sensebench::test
