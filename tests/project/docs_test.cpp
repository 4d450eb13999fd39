#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/sensors/registry.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back("docs/" + entry.path().filename().string());
  }
  std::ranges::sort(pages);
  return pages;
}

/// The lines of a page's `sh` blocks that call sensebench, or write a file for it. Commands that need the reader's own
/// files stand in `text` blocks.
std::vector<std::string> commands_shown_in(const std::string& page) {
  std::vector<std::string> commands;
  std::istringstream lines(page);
  bool in_shell = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) in_shell = line == "```sh";
    if (!in_shell || !(line.starts_with("sensebench ") || line.starts_with("printf "))) continue;
    for (std::string more; line.ends_with('\\') && std::getline(lines, more);) line += "\n" + more;
    commands.push_back(line);
  }
  return commands;
}

/// Stands in for the program, and cuts each job down to a small crowd and one pass. The last use of a flag wins.
constexpr const char* kShrink = R"(
sensebench() {
  case "$*" in
    *--trace* | *--from* | *--baseline*) command sensebench "$@" ;;
    *--capacity*) command sensebench "$@" --frame-ms 0.002 ;;
    *--paired*) command sensebench "$@" --agents 60 --ticks 8 --time-limit 1 ;;
    simulate*) command sensebench "$@" --agents 20 --ticks 30 --seeds 1 ;;
    run* | budget*) command sensebench "$@" --agents 60 --ticks 30 --repetitions 1 ;;
    *) command sensebench "$@" ;;
  esac
}
)";

class ManualPage : public testing::TestWithParam<std::string> {
 protected:
  const std::filesystem::path path = source_folder() / GetParam();
  const std::string text = read_file(path);
};

TEST_P(ManualPage, ShowsCommandsThatRunAndLinksThatLeadSomewhere) {
  ASSERT_TRUE(text.starts_with("# "));
  const TempFolder folder;
  for (const std::string& command : commands_shown_in(text)) {
    const Outcome outcome = shell(kShrink + command, folder.path());
    // Whether a limit on time holds is up to the machine.
    const bool timed = command.find("--frame-ms") != std::string::npos || command.find("--paired") != std::string::npos;
    if (timed && outcome.exit_code == 1) continue;
    EXPECT_EQ(outcome.exit_code, command.ends_with("# exits 1") ? 1 : 0) << command << "\n" << outcome.err;
  }

  for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
    const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
    const bool is_lambda = text[at - 1] == '[' || text[at - 1] == '&';
    if (is_lambda || target.starts_with("http")) continue;
    EXPECT_TRUE(std::filesystem::exists(path.parent_path() / target)) << target;
  }
}

INSTANTIATE_TEST_SUITE_P(All, ManualPage, testing::ValuesIn(manual_pages()), [](const auto& page) {
  std::string name = std::filesystem::path(page.param).stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(Manual, TheReadmeListsEveryPage) {
  const std::string readme = read_file(source_folder() / "README.md");
  for (const std::string& page : manual_pages()) {
    if (page != "README.md") {
      EXPECT_THAT(readme, testing::HasSubstr("(" + page + ")"));
    }
  }
}

TEST(Manual, DescribesEveryStrategy) {
  const std::string page = read_file(source_folder() / "docs/strategies.md");
  for (const StrategyEntry& entry : strategy_registry()) {
    EXPECT_THAT(page, testing::HasSubstr("| `" + std::string(entry.name) + "` |"));
  }
}

}  // namespace
}  // namespace sensebench::test
