#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test {

/// For tests that type commands in a folder of their own.
class CommandTest : public testing::Test {
 protected:
  Outcome sh(const std::string& line) const { return shell(line, folder_.path()); }
  Outcome program(const std::string& words) const { return sh("sensebench " + words); }
  /// A table in the default result folder.
  std::vector<CsvRow> rows(const std::string& file) const { return read_csv(folder_ / "results/latest" / file); }

  static void expect_refusal(const Outcome& outcome, const std::string& message) {
    EXPECT_EQ(outcome.exit_code, 2) << message;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  }

  TempFolder folder_;
};

}  // namespace sensebench::test
