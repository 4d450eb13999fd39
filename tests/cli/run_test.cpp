#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class RunCommand : public test::CommandTest {
 protected:
  RunCommand() { expect(0, "sed -i s/angle-ray/batched/ yard.toml"); }

  std::map<std::string, std::string> result_bytes() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / "results/latest")) {
      files[entry.path().filename().string()] = read_file(entry.path());
    }
    return files;
  }
};

TEST_F(RunCommand, AStrangersFileInTheWayIsRefusedBeforeTheRun) {
  for (const std::string name : {"timing.csv", "run.json"}) {
    folder_.write(fmt::format("for-{0}/{0}", name), "mine");
    const test::Outcome run = sh("sensebench run yard.toml --out for-" + name);
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr(name + " is in the way"));
    EXPECT_EQ(run.out, "");
  }
}

TEST_F(RunCommand, CountsASceneThatCanBeWorkedOutByHand) {
  const test::Outcome run = sh("sensebench run yard.toml");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, HasSubstr("batched"));
  EXPECT_NO_THROW(test::row_where(rows("correctness.csv"),
                                  {{"strategy", "batched"}, {"expected", "4"}, {"agreed", "4"}, {"recall", "1"}}));
  EXPECT_NO_THROW(test::row_where(rows("correctness.csv"),
                                  {{"strategy", "radius"}, {"phantom", "4"}, {"recall", ""}, {"precision", "0"}}));
  EXPECT_NO_THROW(test::row_where(rows("mismatches.csv"),
                                  {{"tick", "2"}, {"observer", "guard"}, {"target", "hidden"}, {"tx", "15"}}));
  EXPECT_NO_THROW(test::row_where(rows("timing.csv"),
                                  {{"case", "yard"}, {"strategy", "batched"}, {"repetitions", "2"}, {"rays", "2"}}));
  EXPECT_NO_THROW(test::row_where(
      rows("exposure.csv"), {{"distance_m_low", "5"}, {"exposure_low", "1"}, {"pairs", "4"}, {"share_seen", "1"}}));
  EXPECT_NO_THROW(
      test::row_where(rows("exposure.csv"), {{"distance_m_low", "15"}, {"exposure_high", "0"}, {"share_seen", "0"}}));
  EXPECT_THAT(result_bytes().at("benchmark.json"), HasSubstr("yard/sight/batched/every-tick/agents:1/threads:1_mean"));
}

TEST_F(RunCommand, PerceptsAreTheSameOnAnyThreadsAndInstructionSet) {
  std::map<std::string, std::set<std::string>> hashes;
  for (const std::string flags : {"--threads 1,2", "--simd narrowest"}) {
    ASSERT_EQ(sh("sensebench run --agents 300 --level town:size=40 --ticks 2 --repetitions 1 " + flags).exit_code, 0);
    for (const test::CsvRow& row : rows("timing.csv")) hashes[row.at("strategy")].insert(row.at("result_hash"));
  }
  EXPECT_GE(hashes.size(), 7U);
  for (const auto& [strategy, seen] : hashes) EXPECT_EQ(seen.size(), 1U) << strategy;
  EXPECT_NE(hashes["batched"], hashes["ray-fan"]);
}

TEST_F(RunCommand, ABrokenLimitExits1AndNothingJudgedExits2) {
  const test::Outcome limited = sh("sensebench run yard.toml --quiet --set 'limits[0].phantom=3'");
  EXPECT_EQ(limited.exit_code, 1);
  EXPECT_EQ(limited.out, "");
  EXPECT_THAT(limited.err, HasSubstr("has 4 phantom"));
  EXPECT_EQ(rows("correctness.csv").size(), 2U);
  const test::Outcome idle = sh("sensebench run yard.toml --sight batched --set 'place[0].gaze=-1,0,0'");
  EXPECT_EQ(idle.exit_code, 2);
  EXPECT_THAT(idle.err, HasSubstr("nothing was judged"));
}

TEST_F(RunCommand, ALimitHoldsAPlugInByTheNameOfItsFile) {
  build_plugin("libmine.so", "-DCLAIMS_EXACT -DMISS_PERCENT=100");
  const std::string run = "sensebench run yard.toml --sight ./libmine.so:exact=false --set ";
  expect(1, run + R"('limits=[{strategy="libmine.so", missed=0}]')", "has 4 missed");
  expect(2, run + R"('limits=[{strategy="libmien.so", missed=0}]')", "did you mean 'libmine.so'?");
}

TEST_F(RunCommand, ABudgetThatEndsWithinTheWindowPassesNoBlindSensor) {
  build_plugin("blind.so", "-DMISS_PERCENT=100");
  expect(2, "sensebench budget yard.toml --sight ./blind.so --ticks 24", "ends within the window");
  expect(1, "sensebench budget yard.toml --sight ./blind.so --ticks 25", "unnoticed");
}

TEST_F(RunCommand, ReportsTheThreadsThatRan) {
  expect(0, "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') sensebench run yard.toml --threads 1,8 --hearing radius",
         "so 1 ran");
  ASSERT_EQ(rows("timing.csv").size(), 1U);
  EXPECT_EQ(rows("timing.csv").front().at("threads"), "1");
  EXPECT_THAT(text("results/latest/run.json"), HasSubstr("8 threads were asked for"));
}

TEST_F(RunCommand, OnlyJudgesOnePairOnOneTick) {
  ASSERT_EQ(sh("sensebench run yard.toml --only 2:guard:hidden").exit_code, 0);
  ASSERT_EQ(rows("mismatches.csv").size(), 1U);
  EXPECT_EQ(rows("mismatches.csv")[0].at("tick"), "2");
  EXPECT_EQ(sh("sensebench run yard.toml --only 2:guard:hidden --hearing occlusion-ray").exit_code, 0);
  EXPECT_TRUE(rows("mismatches.csv").empty());
}

TEST_F(RunCommand, TheManualsExamplesRunAsWritten) {
  const std::string manual = read_file(test::source_folder() / "docs/scenarios.md");
  std::vector<std::string> examples;
  for (std::size_t at = 0; (at = manual.find("```toml\n", at)) != std::string::npos;) {
    at += std::string_view("```toml\n").size();
    examples.push_back(manual.substr(at, manual.find("```", at) - at));
  }
  ASSERT_GE(examples.size(), 3U);
  folder_.write("keep.toml", examples.front());
  for (const std::string& example : examples) {
    folder_.write("example.toml", example);
    const test::Outcome run = sh("sensebench run example.toml --level town --agents 50 --ticks 2 --repetitions 1");
    EXPECT_THAT(run.exit_code, testing::AnyOf(0, 1)) << run.err;
  }
}

TEST_F(RunCommand, ABrokenCaseDoesNotStopTheOthers) {
  folder_.write("suite.toml",
                "case = [{ name = 'bad', level = 'gone.obj' },\n{ name = 'a, \"b\"', scenario = 'yard.toml' }]");
  const test::Outcome run = sh("sensebench run suite.toml");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_THAT(run.err, HasSubstr("case bad: suite.toml:1: gone.obj: no such file"));
  EXPECT_EQ(rows("timing.csv").at(0).at("case"), "a, \"b\"");
}

TEST_F(RunCommand, BadInputExits2WithOneLineAndLeavesTheResults) {
  folder_.write("wall.obj", "v 0 0 0\nv 9 0 0\nv 9 9 0\nf 1 2 3\n");
  folder_.write("tiny.obj", "v 0 0 0\nv 0 0 0.4\nv 0.4 0 0\nf 1 2 3\n");
  folder_.write("broken.obj", "v 0 0 0\nf 1 2 3\n");
  ASSERT_EQ(sh("sensebench run yard.toml").exit_code, 0);
  const auto before = result_bytes();
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"--agnets 5", "did you mean --agents?"},
      {"--agents --quiet", "--agents needs a value"},
      {"--agents", "--agents lacks a value"},
      {"list", "'list' is no file"},
      {"-- --quiet", "'--quiet' is no file"},
      {"--agents 10 20 30", "join a list with commas"},
      {"--scale nan", "--scale: scale is nan"},
      {"--sight bached", "did you mean 'batched'?"},
      {"--sight radius", "name it after --hearing"},
      {"--sight ray-fan:ray=3", "did you mean 'rays'?"},
      {"--sight none --hearing none", "no strategy is left"},
      {"--set sight.zone=1", "did you mean 'zones'?"},
      {"--set ticks", "write --set ticks=VALUE"},
      {"--level twon", "did you mean 'town'?"},
      {"--level wal.obj", "did you mean 'wall.obj'?"},
      {"--level broken.obj", "broken.obj:2"},
      {"--level wall.obj", "wall.obj has no floor"},
      {"--level tiny.obj", "try --scale 100"},
      {"--level none", "add one to [[solids]]"},
      {"yrad.toml", "did you mean 'yard.toml'?"},
      {"wall.obj", "use --level wall.obj"},
      {"yard.toml --only 2:guard", "TICK:OBSERVER:TARGET"},
      {"yard.toml --only 2:guard:nobody", "no target 'nobody'"},
      {"yard.toml --out yard.toml", "is a file"}};
  for (const auto& [flags, advice] : mistakes) {
    const test::Outcome run = sh("sensebench run " + flags);
    EXPECT_EQ(run.exit_code, 2) << flags;
    EXPECT_THAT(run.err, testing::AllOf(testing::StartsWith("error: "), HasSubstr(advice)));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
  }
  EXPECT_EQ(result_bytes(), before);
}

TEST_F(RunCommand, AFullDiskOrAnInterruptLeavesTheEarlierResults) {
  ASSERT_EQ(sh("sensebench run yard.toml").exit_code, 0);
  const auto before = result_bytes();
  // 1 KiB holds the tapes and the small tables, and not run.json.
  const test::Outcome full = sh("ulimit -f 1; sensebench run yard.toml --quiet --ticks 5");
  EXPECT_EQ(full.exit_code, 2);
  EXPECT_THAT(full.err, HasSubstr("the results did not reach"));
  EXPECT_EQ(
      sh("timeout --preserve-status -s INT 0.3 sensebench run yard.toml --ticks 1000000 --repetitions 30").exit_code,
      130);
  EXPECT_EQ(result_bytes(), before);
}

TEST_F(RunCommand, TheFilesAreWrittenEvenIfNobodyReadsTheTable) {
  // The pipe's only reader is closed before the command starts.
  EXPECT_EQ(sh("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; sensebench run yard.toml >&4").exit_code, 0);
  EXPECT_EQ(rows("timing.csv").size(), 2U);
}

TEST_F(RunCommand, GoogleBenchmarksVariablesChangeNothing) {
  const test::Outcome run =
      sh("V=3 BENCHMARK_FILTER=none BENCHMARK_LIST_TESTS=1 BENCHMARK_REPETITIONS=5 BENCHMARK_TIME_UNIT=x "
         "BENCHMARK_MIN_WARMUP_TIME=1 BENCHMARK_FORMAT=x BENCHMARK_OUT=stray BENCHMARK_CONTEXT=a=b "
         "sensebench run yard.toml --quiet");
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_EQ(run.out + run.err, "");
  EXPECT_EQ(test::row_where(rows("correctness.csv"), {{"strategy", "batched"}}).at("agreed"), "4");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "stray"));
}

TEST_F(RunCommand, ColourAndProgressAreForTerminalsAlone) {
  const test::Outcome piped = sh("TERM=xterm sensebench run yard.toml");
  EXPECT_THAT(piped.out + piped.err, testing::Not(HasSubstr("\x1b")));
  if (sh("script --version | grep util-linux").exit_code != 0) GTEST_SKIP() << "a terminal takes util-linux's script";
  const auto on_terminal = [&](const std::string& variables) {
    return sh(variables + " script -qec 'sensebench run yard.toml' /dev/null").out;
  };
  EXPECT_THAT(on_terminal("TERM=xterm NO_COLOR="), testing::AllOf(HasSubstr("\x1b[32m"), HasSubstr("% timing")));
  EXPECT_THAT(on_terminal("TERM=xterm NO_COLOR=1"),
              testing::AllOf(testing::Not(HasSubstr("\x1b[0m")), HasSubstr("% timing")));
  EXPECT_THAT(on_terminal("TERM=dumb"), testing::AllOf(testing::Not(HasSubstr("\x1b")), HasSubstr("batched")));
}

}  // namespace
}  // namespace sensebench
