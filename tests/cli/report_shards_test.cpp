#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class Shards : public test::CommandTest {
 protected:
  Shards() {
    folder_.write("suite.toml", R"(level = "field"
      agents = 30
      ticks = 3
      repetitions = 1
      run.sight = ["ray-fan:rays=3", "batched"]
      case = [{ name = "a" }, { name = "-b, too", seed = 2 }, { name = "c", seed = 3 }])");
  }
};

TEST_F(Shards, MergeIntoWhatTheWholeSuiteGives) {
  const test::Outcome outcome = sh(R"(set -e
    sensebench run suite.toml --out whole
    for i in 1 2; do sensebench run suite.toml --shard $i/2 --out s$i; done
    sensebench report s2 s1 --out merged)");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(test::read_csv(folder_ / "s1/timing.csv").size(), 4U);
  EXPECT_EQ(test::read_csv(folder_ / "s2/timing.csv").size(), 2U);
  EXPECT_EQ(test::read_csv(folder_ / "merged/timing.csv").size(), 6U);
  EXPECT_FALSE(test::read_csv(folder_ / "merged/mismatches.csv").empty());
  for (const std::string name : {"correctness.csv", "causes.csv", "mismatches.csv", "exposure.csv"}) {
    EXPECT_EQ(read_file(folder_ / ("merged/" + name)), read_file(folder_ / ("whole/" + name))) << name;
  }
  const auto parsed = [&](const char* name) { return nlohmann::json::parse(read_file(folder_ / name)); };
  EXPECT_EQ(parsed("merged/run.json")["cases"], parsed("whole/run.json")["cases"]);
  EXPECT_EQ(parsed("merged/benchmark.json")["benchmarks"].back()["family_index"], 5);
}

TEST_F(Shards, AMergerKeepsTheMachineOfEachWhenItsPageIsMadeAgain) {
  const test::Outcome outcome = sh(R"(set -e
    for i in 1 2; do sensebench run suite.toml --shard $i/2 --out s$i; done
    sed -i 's/"cpu": ".*"/"cpu": "the second machine"/' s2/run.json
    sensebench report s1 s2 --out merged
    sensebench report merged)");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_NE(read_file(folder_ / "merged/report.html").find("the second machine"), std::string::npos);
}

TEST_F(Shards, MustAllBeThereOnce) {
  ASSERT_EQ(sh(R"(set -e
    for i in 1 2; do sensebench run suite.toml --shard $i/2 --out s$i; done
    sensebench run suite.toml --shard 2/2 --ticks 2 --out other)")
                .exit_code,
            0);
  expect_refusal(sh("sensebench report s1"), "shard 2/2 is missing");
  expect_refusal(sh("sensebench report s1 s2 s1"), "shard 1/2 comes twice");
  expect_refusal(sh("sensebench report s1 other"), "shards of different runs");
  expect_refusal(sh("sensebench report s1 s2 --out s2/"), "choose another --out");
  expect_refusal(sh("rm s2/correctness.csv; sensebench report s1 s2"), "correctness.csv");
  for (const std::string shard : {"0/2", "3/2", "2", "a/b", "1.5/2"}) {
    expect_refusal(sh("sensebench run suite.toml --shard " + shard), "write I/N");
  }
  expect_refusal(sh("sensebench run suite.toml --shard 1/4"), "there are 3 cases");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "results"));
}

TEST_F(Shards, CarryTheirFailuresIntoTheMerge) {
  const test::Outcome outcome = sh(R"(
    for i in 1 2; do sensebench budget suite.toml --window 0:0.1 --shard $i/2 --out s$i 2>/dev/null; done
    sensebench report s1 s2)");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("breaks the window"));
}

TEST_F(Shards, PlainFoldersMergeUnlessARowComesTwice) {
  const test::Outcome outcome = sh(R"(set -e
    for name in batched angle-ray; do sensebench run suite.toml --sight $name --out $name; done
    sensebench report batched angle-ray)");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(rows("timing.csv").size(), 6U);
  expect_refusal(sh("sensebench report results/latest batched --out again"), "batched (a, 30 agents) comes twice");
}

}  // namespace
}  // namespace sensebench
