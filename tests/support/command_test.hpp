#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test {

/// For tests that type commands in a folder of their own, which starts with a small scenario in yard.toml.
class CommandTest : public testing::Test {
 protected:
  //  guard ---> seen(8)   |wall(12)   hidden(15), who runs: radius hears it through the wall on each of 4 ticks
  CommandTest() {
    folder_.write("yard.toml", R"(level = "none"
      agents = 0
      ticks = 4
      repetitions = 2
      hearing.interval = 0
      run = { sight = "angle-ray", hearing = "radius" }
      solids = [{ box = [12, 0, -5, 12.2, 3, 5] }]
      navmesh = [[[-1, 0, -5], [-1, 0, 5], [12, 0, 5], [12, 0, -5]]]
      place = [{ name = "guard", at = [0, 0, 0] }, { name = "seen", role = "target", at = [8, 0, 0] },
               { name = "hidden", role = "target", at = [15, 0, 0], noise = "run" }])");
  }

  Outcome sh(const std::string& line) const { return shell(line, folder_.path()); }
  Outcome program(const std::string& words) const { return sh("sensebench " + words); }
  /// A table in the default result folder.
  std::vector<CsvRow> rows(const std::string& file) const { return read_csv(folder_ / "results/latest" / file); }

  static void expect_refusal(const Outcome& outcome, const std::string& message) {
    EXPECT_EQ(outcome.exit_code, 2) << message;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  }

  Outcome expect(int exit_code, const std::string& line, const std::string& message = "") const {
    Outcome outcome = sh("unset GITHUB_STEP_SUMMARY; set -e\n" + line);
    EXPECT_EQ(outcome.exit_code, exit_code) << line << "\n" << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr(message)) << line;
    return outcome;
  }

  /// Builds tests/support/altered_example.c with these macros.
  void build_plugin(const std::string& file, const std::string& macros = "") const {
    expect(0, fmt::format(
                  "cc -O1 -shared -fPIC -I '{0}/core/model' {1} '{0}/tests/support/altered_example.c' -o '{2}' -lm",
                  source_folder().string(), macros, file));
  }

  std::string text(const std::string& name) const { return read_file(folder_ / name); }
  CsvRow check(const CsvRow& values) const { return row_where(rows("gate.csv"), values); }
  /// What `inspect --json` prints.
  nlohmann::json inspected(const std::string& words) const {
    return nlohmann::json::parse(expect(0, "sensebench inspect --json " + words).out);
  }

  TempFolder folder_;
};

/// An OBJ file's lines for a box.
inline std::string obj_box(double x0, double y0, double z0, double x1, double y1, double z1) {
  std::string lines;
  for (int i = 0; i < 8; ++i)
    lines += fmt::format("v {} {} {}\n", i % 2 == 1 ? x1 : x0, i / 2 % 2 == 1 ? y1 : y0, i >= 4 ? z1 : z0);
  return lines + "f -6 -2 -1 -5\nf -8 -7 -3 -4\nf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
}

//  +-------+-------+
//  |  []   |       |     24 by 12 m, with a crate, and a wall with a gap at one end
//  +---------------+
inline std::string obj_hall(double crate_x = 3, bool wall = true) {
  return obj_box(0, -0.2, 0, 24, 0, 12) + obj_box(crate_x, 0, 3, crate_x + 1, 1.5, 4) +
         (wall ? obj_box(12, 0, 0, 12.2, 3, 10) : "");
}

}  // namespace sensebench::test
