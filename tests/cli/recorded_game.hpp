#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench::test {

/// For tests that record a game in t.csv, and judge it on a flat floor by the rule in rule.toml.
class RecordedGame : public CommandTest {
 protected:
  /// Pairs by "verdict cause", followed by the name of the thing on the line if the cause has one.
  using Tally = std::map<std::string, int>;
  using Rows = std::vector<std::string>;

  /// `solids` stand on the floor, and are the items of a TOML list.
  void rule(const std::string& keys, const std::string& solids = "") const {
    folder_.write("rule.toml", fmt::format("level = 'none'\nagents = 0\nsolids = [{{ group = 'Floor', box = [-60, 0, "
                                           "-60, 60, 0, 1200] }}, {}]\n{}",
                                           solids, keys));
  }

  /// `rows_of(frame)` gives a frame's rows from the id on. `columns` follow the gaze.
  void record(const std::string& columns, int frames, const std::function<Rows(int)>& rows_of, double hz = 10,
              double start_s = 0) const {
    std::string trace = "time,id,role,x,y,z,fx,fy,fz," + columns + "\n";
    for (int frame = 0; frame < frames; ++frame) {
      for (const std::string& row : rows_of(frame)) trace += fmt::format("{:.5f},{}\n", start_s + frame / hz, row);
    }
    folder_.write("t.csv", trace);
  }
  /// A scene in which nothing changes.
  void record_still(const std::string& columns, int frames, const Rows& each) const {
    record(columns, frames, [&](int) { return each; });
  }

  /// An observer at x = 0 that faces +X.
  static std::string guard(const std::string& cells, const std::string& id = "guard", double z = 0) {
    return fmt::format("{},observer,0,0,{},1,0,0,{}", id, z, cells);
  }
  static std::string target(const std::string& id, double x, double z = 0, const std::string& cells = "") {
    return fmt::format("{},target,{:.4f},0,{:.4f},,,,{}", id, x, z, cells);
  }
  static std::string player_if(bool listed) { return listed ? "player" : ""; }

  Outcome judge(int exit_code, const std::string& flags = "", const std::string& message = "") const {
    return expect(exit_code, "sensebench judge rule.toml --trace t.csv " + flags, message);
  }

  int count(const std::string& file, const std::string& column, const std::string& sense = "sight") const {
    return std::stoi(row_where(rows(file), {{"sense", sense}}).at(column));
  }

  Tally tally() const {
    std::map<std::string, std::string> on_line;
    for (const CsvRow& row : rows("mismatches.csv")) {
      if (!row.at("on_line").empty()) on_line[row.at("cause")] = " " + row.at("on_line");
    }
    Tally found;
    for (const CsvRow& row : rows("causes.csv"))
      found[row.at("verdict") + " " + row.at("cause") + on_line[row.at("cause")]] = std::stoi(row.at("pairs"));
    return found;
  }

  /// The sensor is right in every frame, and both it and the rule perceive so many pairs.
  void expect_right(int pairs, const std::string& sense = "sight", const std::string& flags = "") const {
    judge(0, "--lag 0 " + flags, "Passed.");
    EXPECT_EQ(count("correctness.csv", "expected", sense), pairs);
    EXPECT_EQ(count("correctness.csv", "agreed", sense), pairs);
    EXPECT_EQ(tally(), Tally{});
  }

  /// With the default lag, which is four frames at 10 Hz.
  void expect_faults(const Tally& faults, const std::string& flags = "") const {
    judge(1, flags);
    EXPECT_EQ(tally(), faults);
  }
};

}  // namespace sensebench::test
