#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "core/model/sensebench_plugin.h"
#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

// Version 1 on a 64-bit machine, which libraries out there were built against. None of these figures may ever change.
static_assert(sizeof(SbZone) == 20 && sizeof(SbGroup) == 32 && sizeof(SbTriangle) == 16 && sizeof(SbNavEdge) == 12 &&
              sizeof(SbNavPolygon) == 8 && sizeof(SbAgent) == 72 && sizeof(SbSound) == 8 && sizeof(SbSegment) == 24 &&
              sizeof(SbHit) == 8 && sizeof(SbWalk) == 8 && sizeof(SbWork) == 32);
static_assert(offsetof(SbKind, alert_share) == 80 && offsetof(SbLevel, door_count) == 44 &&
              offsetof(SbNavMesh, polygon_count) == 32 && offsetof(SbWorld, body_radius_m) == 32 &&
              offsetof(SbFrame, id_limit) == 56 && offsetof(SbHost, shortest_walk) == 112 &&
              offsetof(SbPlugin, destroy) == 56);

class Plugins : public test::CommandTest {
 protected:
  //  guard ---> seen(8)   |wall(12)   hidden(15)
  Plugins() {
    folder_.write("yard.toml", R"(level = "none"
      agents = 0
      ticks = 4
      tick_hz = 10
      repetitions = 1
      solids = [{ box = [12, 0, -5, 12.2, 3, 5] }]
      navmesh = [[[-1, 0, -5], [-1, 0, 5], [12, 0, 0]]]
      place = [{ name = "guard", at = [0, 0, 0] }, { name = "seen", role = "target", at = [8, 0, 0] },
               { name = "hidden", role = "target", at = [15, 0, 0] }])");
    std::filesystem::copy_file(test::build_folder() / "tests/libexample.so", folder_ / "example.so");
    std::filesystem::copy_file(test::build_folder() / "tests/libtest_plugin.so", folder_ / "test.so");
  }

  test::CsvRow row(const std::string& file, const test::CsvRow& values) const {
    return test::row_where(rows(file), values);
  }

  /// Runs `batched` after the plug-ins, and expects its results and each of the messages.
  void expect_survival(const std::string& line, const std::vector<std::string>& messages) const {
    const test::Outcome outcome = sh("rm -rf results; " + line + ",batched");
    EXPECT_EQ(outcome.exit_code, 2);
    for (const std::string& message : messages) EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(row("correctness.csv", {{"strategy", "batched"}})["agreed"], "4");
  }
};

TEST_F(Plugins, TheExampleIsExactInACrowdUnderEverySchedule) {
  const test::Outcome outcome =
      sh("sensebench run --level rooms:size=20:storeys=2 --agents 40 --targets 20 --ticks 16 --repetitions 1 "
         "--schedule all --sight example.so --hearing ./example.so:paths=shortest:exact=true");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const std::vector<test::CsvRow> scores = rows("correctness.csv");
  EXPECT_EQ(scores.size(), 5U);
  for (const test::CsvRow& each : scores) {
    EXPECT_EQ(each.at("exact"), "true");
    EXPECT_GT(std::stoi(each.at("agreed")), 20);
  }
}

// Between them, the conformance cases use every part of the rule and of a frame.
TEST_F(Plugins, TheHeaderCanExpressTheWholeRule) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "it starts some hundreds of processes";
#endif
  const test::Outcome outcome =
      sh("sensebench validate --sight example.so --hearing example.so:paths=shortest:exact=true");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
}

TEST_F(Plugins, AnswerAProbe) {
  folder_.write("pairs.csv", "x,y,z,tx,ty,tz,fx,fy,fz\n0,0,0,8,0,0,1,0,0\n0,0,0,15,0,0,1,0,0\n");
  const auto answers = test::parse_csv(sh("sensebench probe yard.toml --pairs pairs.csv --sight example.so").out);
  EXPECT_EQ(test::row_where(answers, {{"row", "1"}})["grade"], "alert");
  EXPECT_EQ(test::row_where(answers, {{"row", "2"}})["grade"], "none");
}

TEST_F(Plugins, GetTheWorldTheirOptionsAndTheQueries) {
  const test::Outcome outcome =
      sh("sensebench run yard.toml --threads 2 --sight ./test.so:act=show:NOTE=1.50 --hearing radius");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("note 1.50, 2 threads\n12 triangles, 0 doors, 1 polygon of 3 edges\n"));
  EXPECT_THAT(outcome.err, HasSubstr("tick 3 at 0.30 s: blocked 0 1, hits 1.00 0.75 at x = 12.0, walk 8.0\n"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("tick 3 at")));
  test::CsvRow timing = row("timing.csv", {{"sense", "sight"}});
  EXPECT_EQ(timing["pairs_tested"], "7");
  EXPECT_EQ(timing["rays"], "4");
  EXPECT_EQ(timing["memory_bytes"], "1234");
}

TEST_F(Plugins, AreChargedForTheTimeOfTheirCalls) {
  ASSERT_EQ(sh("sensebench run yard.toml --sight ./test.so:act=dawdle").exit_code, 0);
  // A sleep of 20 ms is never shorter, however busy the machine.
  EXPECT_GE(std::stod(row("timing.csv", {})["tick_ms_median"]), 20);
}

TEST_F(Plugins, AreHeldToTheirClaim) {
  EXPECT_EQ(sh("sensebench run yard.toml --sight ./test.so:act=x-ray").exit_code, 0);
  EXPECT_EQ(row("correctness.csv", {})["phantom"], "4");
  const test::Outcome outcome = sh("sensebench run yard.toml --sight ./test.so:act=x-ray:exact=true");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("claims to be exact, and has 0 missed, 4 phantom"));
}

TEST_F(Plugins, ThatBreakDownAreNamedAndTheOthersGoOn) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"crash", "crashed in sense() on tick 2: its process was killed by signal 6"},
      {"crash-early", "crashed in create()"},
      {"exit", "crashed in sense() on tick 2: its process exited with code 0"},
      {"give-up", "gave up: no licence"},
      {"report-early", "called report() outside sense()"},
      {"bad-observer", "reported observer 4000000000, target 1 and grade 2 on tick 2, but no due observer has that id"},
      {"swap", "reported observer 1, target 0 and grade 2 on tick 2, but no due observer has that id"},
      {"bad-target", "reported observer 0, target 77 and grade 2 on tick 2, but no target has that id"},
      {"bad-grade", "reported observer 0, target 2 and grade 258 on tick 2, but the highest grade is"},
      {"twice", "reported observer 0, target 1 and grade 2 on tick 2, but it had reported that pair already"},
      {"bad-kind", "cast a ray for kind 99"},
      {"bad-point", "made a query at (nan, 0, 0)"},
      {"bad-anchor", "asked for a walk on polygon 99, and the navmesh has 1"}};
  std::string line = "sensebench run yard.toml --hearing radius";
  std::vector<std::string> messages;
  for (const auto& [act, message] : faults) {
    line += " --sight ./test.so:act=" + act;
    messages.push_back("the plug-in ./test.so " + message);
  }
  expect_survival(line, messages);
}

TEST_F(Plugins, ThatBreakDownAloneGetOneMessage) {
  const test::Outcome outcome = sh("sensebench run yard.toml --sight ./test.so:act=give-up");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, testing::MatchesRegex("error: [^\n]*gave up: no licence\n"));
}

TEST_F(Plugins, ThatHangAreStopped) {
  expect_survival("sensebench run yard.toml --plugin-timeout 0.3 --sight ./test.so:act=hang",
                  {"the plug-in ./test.so hung", "no answer in 0.3 s"});
}

// `cat` ends only when no process holds its pipe, and the plug-in's children would hold it for longer than the timeout.
TEST_F(Plugins, LeaveNoProcessBehind) {
  const auto output_of = [&](const std::string& line) {
    const test::Outcome outcome = sh("{ " + line + "; } 2>&1 | timeout 60 cat");
    EXPECT_EQ(outcome.exit_code, 0) << line;
    return outcome.out;
  };
  const std::string run = "sensebench run yard.toml --sight ./test.so:note=fork";
  EXPECT_THAT(output_of(run + ":act=crash"),
              HasSubstr("crashed in sense() on tick 2: its process was killed by signal 6"));
  EXPECT_THAT(output_of(run + ":act=hang --plugin-timeout 0.3"), HasSubstr("hung"));
  EXPECT_THAT(output_of(run), HasSubstr("Results are in"));
}

TEST_F(Plugins, LeaveNoProcessBehindWhenTheHarnessIsKilled) {
  // The first line is the harness's id, which is its group's too. `env` undoes an ignored SIGINT.
  const std::string start =
      "setsid -w sh -c 'echo $$; exec env --default-signal sensebench run yard.toml --quiet --plugin-timeout 100 "
      "--sight ./test.so:note=fork:act=hang' 2>&1 | { read -r id; grep -q hanging && kill ";
  for (const std::string blow : {"-KILL $id", "-KILL -$id", "-INT -$id"}) {
    EXPECT_EQ(sh(start + blow + " && timeout 60 cat; }").exit_code, 0) << blow;
  }
}

TEST_F(Plugins, ThatDoNotLoadAreNamedAndTheOthersGoOn) {
  const std::string run = " sensebench run yard.toml --sight ./test.so";
  expect_survival(
      "TEST_PLUGIN=from-the-future" + run + ",./yard.toml",
      {"the plug-in ./test.so has version 1000 of the interface", "the plug-in ./yard.toml cannot be loaded"});
  expect_survival("TEST_PLUGIN=crash" + run, {"the plug-in ./test.so crashed while loading"});
  expect_survival("TEST_PLUGIN=null" + run, {"the plug-in ./test.so returned NULL"});
  expect_survival("TEST_PLUGIN=senseless" + run, {"the plug-in ./test.so has no sense()"});
}

TEST_F(Plugins, ThatCrashWhenAllIsDoneGetAWarning) {
  const test::Outcome outcome = sh("sensebench run yard.toml --sight ./test.so:act=crash-late");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("warning: the plug-in ./test.so failed while shutting down"));
}

TEST_F(Plugins, SlipsOnTheCommandLineStopTheRun) {
  EXPECT_THAT(sh("sensebench run yard.toml --sight ./tset.so").err, HasSubstr("there is no file ./tset.so"));
  EXPECT_THAT(sh("sensebench run yard.toml --sight ./test.so:nose=1").err, HasSubstr("did you mean 'note'?"));
  EXPECT_THAT(sh("sensebench run yard.toml --hearing ./test.so").err, HasSubstr("./test.so has no hearing"));
  EXPECT_THAT(sh("sensebench serve-plug-in ./test.so").err, HasSubstr("for sensebench's own use"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "results/latest/run.json"));
}

TEST_F(Plugins, AreNeverLoadedFromAFile) {
  folder_.write("theirs.toml", "run.sight = './test.so'\n" + read_file(folder_ / "yard.toml"));
  folder_.write("suite.toml", "[[case]]\nname = 'a'\nscenario = 'yard.toml'\nrun.sight = 'test.so'\n");
  ASSERT_EQ(sh("sensebench run theirs.toml --sight ./test.so --out sent").exit_code, 0);
  // From here on, it crashes if it is loaded.
  EXPECT_EQ(sh("TEST_PLUGIN=crash sensebench run --from sent").exit_code, 0);
  for (const std::string line : {"run theirs.toml", "run suite.toml", "budget theirs.toml --tune"}) {
    const test::Outcome outcome = sh("TEST_PLUGIN=crash sensebench " + line);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("only one that is named on the command line is loaded")) << line;
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("crashed")));
  }
}

}  // namespace
}  // namespace sensebench
