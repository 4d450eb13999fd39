#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class GateCommand : public test::CommandTest {
 protected:
  /// Sets a column in the lines of one sense.
  void edit(const std::string& file, const std::string& sense, const std::string& column,
            const std::string& value) const {
    expect(0, fmt::format(R"(awk -F, -v OFS=, 'NR == 1 {{ for (i = 1; i <= NF; i++) if ($i == "{}") at = i }}
                             $3 == "{}" {{ $at = "{}" }} 1' {} >edited; mv edited {})",
                          column, sense, value, file, file));
  }
};

TEST_F(GateCommand, PassesUnchangedCodeWhateverTheStoredTimes) {
  expect(0, "sensebench run yard.toml --out old");
  edit("old/timing.csv", "sight", "tick_ms_mean", "1e-9");
  expect(0, "sensebench gate --baseline old", "Passed");
  EXPECT_EQ(check({{"sense", "sight"}, {"figure", "tick_ms_mean"}})["verdict"], "shown");
  EXPECT_EQ(check({{"sense", "hearing"}, {"figure", "phantom"}})["candidate"], "4");
  expect(0, "sensebench gate --baseline results/latest; test -f results/latest/mismatches.csv");
}

TEST_F(GateCommand, BlocksOnOneMoreDefectAndSaysSoInEveryOutput) {
  expect(0, "sensebench run yard.toml --out old; echo earlier >summary.md");
  edit("old/correctness.csv", "hearing", "phantom", "3");
  const std::string message = "radius (yard, 1 agent): phantom rose from 3 to 4 pairs (+33.3%)";
  expect(1, "GITHUB_STEP_SUMMARY=summary.md sensebench gate --baseline old --quiet", message);
  EXPECT_EQ(check({{"verdict", "worse"}})["figure"], "phantom");
  EXPECT_THAT(text("results/latest/gate.xml"), HasSubstr("<failure message=\"" + message));
  EXPECT_THAT(text("results/latest/gate.md"), HasSubstr(message));
  EXPECT_EQ(text("summary.md"), "earlier\n" + text("results/latest/gate.md") + "\n");
  const nlohmann::json entries = nlohmann::json::parse(text("results/latest/gate.json"));
  int found = 0;
  for (const nlohmann::json& entry : entries) {
    EXPECT_TRUE(entry.at("unit").is_string() && entry.at("value").is_number());
    found += entry.at("name") == "yard/hearing/radius/every-tick/agents:1/phantom" && entry.at("value") == 4 ? 1 : 0;
  }
  EXPECT_EQ(found, 1);
  expect(0, "sensebench gate --baseline results/latest --candidate old --out back", "1 of 2 rows got better");
}

TEST_F(GateCommand, HoldsWorkToTheToleranceAndReactionsToTheTick) {
  expect(0, "sensebench budget yard.toml --out old || true; cp -r old new");
  const std::string gate = "sensebench gate --baseline old --candidate new";
  expect(0, "sensebench gate --baseline old; sensebench gate yard.toml --baseline old");
  for (const std::string column : {"rays", "rays_max"}) {
    edit("old/timing.csv", "sight", column, "100");
    edit("new/timing.csv", "sight", column, "102");
    expect(0, gate);
    edit("new/timing.csv", "sight", column, "103");
    expect(1, gate, column + " rose from 100 to 103 a tick (+3.0%)");
    for (const std::string tolerance : {"5%", "5", "0.05"})
      expect(0, fmt::format("{} --tolerance {}", gate, tolerance), "tolerance of 5%");
    edit("new/timing.csv", "sight", column, "100");
  }
  edit("new/reaction.csv", "sight", "lag_s_p99", "0.01667");
  edit("new/reaction.csv", "sight", "late", "1");
  expect(1, gate, "late rose from 0 to 1 episodes; lag_s_p99 rose from 0 to 0.01667 s");
}

TEST_F(GateCommand, QuotesItsFolderInACommandToCopy) {
  expect(1, "sensebench budget yard.toml --sight batched --window 0:0.1 --out old");
  expect(0, "sensebench gate --baseline old --update --out 'a b'", "(sensebench explain 'a b' e1)");
  expect(0, "sensebench explain 'a b' e1", "late");
}

TEST_F(GateCommand, NeverPassesWhatItCouldNotCompare) {
  expect(0, "sensebench run yard.toml --out old");
  const auto against = [](const std::string& flags) {
    return "sensebench run yard.toml --out new " + flags + "; sensebench gate --baseline old --candidate new";
  };
  expect(2, against("--sight angle-ray"), "the hearing row of radius (yard, 1 agent) is in old and not in new");
  EXPECT_THAT(text("results/latest/gate.xml"), HasSubstr("<error"));
  expect(2, against("--set sight.zones[0].range=11"), "sight.zones[0].range is 11, and was 10");
  expect(2, against("--threads 2"), "on 1 threads");
  expect(0, against("--repetitions 1 --sight angle-ray,batched --hearing radius"), "batched (yard, 1 agent) is new");
  expect(2, "sed -i /radius/d new/correctness.csv; sensebench gate --baseline new", "has no row for radius");
  expect(2, "rm new/correctness.csv; sensebench gate --baseline old --candidate new", "correctness.csv is missing");
  expect(2, "sensebench gate --baseline old --seed 2", "another scenario");
  expect(2, "sensebench gate --baseline old --filter night", "fits no case");
  expect(2, "cp yard.toml lawn.toml; sensebench gate lawn.toml --baseline old", "the case yard is in old");
  expect(2, "sensebench gate --baseline nowhere", "no run.json");
  expect(2, "sensebench gate", "--baseline DIR");
  expect(2, "sensebench gate --baseline old --threshold 5", "does not go with");
  edit("old/timing.csv", "sight", "rays", "nan");
  expect(2, "sensebench gate --baseline old", "has 'nan' in column rays");
}

TEST_F(GateCommand, NeedsAPlugInNamedAgain) {
  std::filesystem::copy_file(test::build_folder() / "tests/libexample.so", folder_ / "mine.so");
  expect(0, "sensebench run yard.toml --sight ./mine.so,batched --out old");
  expect(2, "sensebench gate --baseline old", "name it again with --sight ./mine.so");
  expect(0, "mkdir build; mv mine.so build; sensebench gate --baseline old --sight build/mine.so", "Passed");
  EXPECT_EQ(check({{"strategy", "build/mine.so"}, {"figure", "missed"}})["verdict"], "passed");
}

TEST_F(GateCommand, HoldsATraceToTheBaselineOfAnEarlierOne) {
  const auto record = [&](const char* name, const char* sees) {
    std::string trace = "time,id,role,x,y,z,fx,fy,fz,sees\n";
    for (int second = 0; second < 4; ++second) {
      trace += fmt::format(
          "{0},guard,observer,0,0,0,1,0,0,{1}\n{0},seen,target,8,0,0,1,0,0,\n"
          "{0},hidden,target,15,0,0,1,0,0,\n",
          second, sees);
    }
    folder_.write(name, trace);
  };
  record("right.csv", "seen");
  record("wrong.csv", "seen hidden");
  expect(0, "sensebench judge yard.toml --trace right.csv --out old");
  expect(2, "sensebench gate --baseline old", "after --trace");
  expect(0, "sensebench gate --baseline old --trace right.csv");
  expect(1, "sensebench gate --baseline old --trace wrong.csv", "phantom rose from 0 to 4");
}

TEST_F(GateCommand, UpdatesOnlyTheLinesThatChanged) {
  expect(0, "sensebench gate yard.toml --baseline old --update; cp -r old first");
  EXPECT_EQ(expect(0, "ls old").out, "causes.csv\ncorrectness.csv\nreaction.csv\nrun.json\ntiming.csv\n");
  expect(0, "sensebench gate --baseline old --update; diff -r first old", "no figure changed");

  edit("old/timing.csv", "sight", "rays", "1");
  expect(1, "sensebench gate --baseline old");
  expect(0, "sensebench gate --baseline old --candidate results/latest --update", "rays rose from 1 to 2");
  expect(0, "sensebench gate --baseline old; diff <(grep radius first/timing.csv) <(grep radius old/timing.csv)");
  expect(0, "sensebench gate yard.toml --baseline old --update --sight batched; ! grep -r angle-ray old/*.csv");
  expect(2, "sensebench gate --baseline old --update --filter yard", "does not go with");
}

TEST_F(GateCommand, ShardsOfAGateMergeIntoItsVerdict) {
  folder_.write("suite.toml",
                R"(case = [{ name = "a", scenario = "yard.toml" }, { name = "b", scenario = "yard.toml" }])");
  expect(0, "sensebench run suite.toml --out old; sed -i '/^b.*radius/s/,4,/,3,/' old/correctness.csv");
  expect(0, "sensebench gate --baseline old --shard 1/2 --out s1");
  expect(1, "sensebench gate --baseline old --shard 2/2 --out s2");
  expect(1, "sensebench report s1 s2", "radius (b, 1 agent): phantom rose");
  EXPECT_EQ(check({{"verdict", "worse"}})["case"], "b");
}

TEST_F(GateCommand, AShardWithOnlyANewCaseGivesTheSuitesVerdict) {
  folder_.write("suite.toml", R"(case = [{ name = "a", scenario = "yard.toml" }])");
  expect(0, "sensebench gate suite.toml --baseline old --update");
  folder_.write("suite.toml",
                R"(case = [{ name = "a", scenario = "yard.toml" }, { name = "b", scenario = "yard.toml" }])");
  const std::string gate = "sensebench gate suite.toml --baseline old";
  expect(0, fmt::format("{0} --out whole; {0} --shard 1/2 --out s1; {0} --shard 2/2 --out s2; sensebench report s1 s2",
                        gate));
  const auto verdicts = [&](const std::string& file) { return expect(0, "cut -d, -f1,4,8,16 " + file).out; };
  EXPECT_EQ(verdicts("results/latest/gate.csv"), verdicts("whole/gate.csv"));
  EXPECT_EQ(check({{"case", "b"}, {"strategy", "radius"}})["verdict"], "inconclusive");
}

TEST_F(GateCommand, HoldsANewRowToItsClaimAndItsLimits) {
  expect(0, "sensebench gate yard.toml --baseline old --update");
  const std::string gate = "sensebench gate yard.toml --baseline old --sight ./mine.so";
  build_plugin("mine.so", "-DCLAIMS_EXACT");
  expect(0, gate + " --strict", "Passed");
  build_plugin("mine.so", "-DCLAIMS_EXACT -DMISS_PERCENT=100");
  expect(1, gate, "it claims to be exact, and has 4 missed");
  expect(3, gate + ":exact=false --strict", "no baseline, claim or limit");
  expect(1, gate + ":exact=false --set 'limits=[{strategy=\"mine.so\", missed=3}]'", "it has 4 missed, and the limit");
  expect(1,
         "sensebench run yard.toml --sight ./mine.so,angle-ray --hearing radius --out new || sensebench gate "
         "--baseline old --candidate new",
         "claims to be exact");
}

TEST_F(GateCommand, ASenseInWhichNothingHappensIsNoPass) {
  const std::string gate = "sensebench gate yard.toml --sight batched --hearing wavefront --baseline old --strict";
  expect(0, gate + " --update");
  expect(3, gate, "nobody perceived anyone by hearing");
}

TEST_F(GateCommand, GatesAScenarioThatSwitchesASenseOff) {
  for (const char* name : {"deathmatch", "source-style"}) {
    expect(0, fmt::format("gate='sensebench gate {0} --level town:size=40 --agents 20 --ticks 2 --repetitions 1 "
                          "--sight batched --baseline "
                          "{0}-b'; $gate --update; $gate",
                          name));
  }
}

TEST_F(GateCommand, AScenarioMaySwapOnePlugInForAnother) {
  build_plugin("first.so");
  build_plugin("second.so", "-DMISS_PERCENT=100");
  const auto gate = [](const char* name) {
    return fmt::format("sensebench gate yard.toml --baseline old --set run.sight=./{0}.so --sight ./{0}.so", name);
  };
  expect(0, gate("first") + " --update");
  expect(1, gate("second"), "missed rose from 0 to 4");
}

TEST_F(GateCommand, HoldsAnOldRowToALimitThatItUsedToKeep) {
  const auto with_limit = [](int phantoms) {
    return fmt::format("sensebench gate yard.toml --set 'limits=[{{phantom={}}}]' --baseline old", phantoms);
  };
  expect(0, with_limit(4) + " --update");
  expect(1, with_limit(3), "it has 4 phantom");
  expect(0, with_limit(3) + " --update; " + with_limit(3));
}

TEST_F(GateCommand, GatesWhatTheScenarioNowNames) {
  expect(0,
         "sed -i 's/ticks = 4/ticks = 40/; s/name = \"seen\",/& appear = 0.1,/' yard.toml; sensebench gate yard.toml "
         "--baseline old --update");
  const auto with_run = [](const std::string& sight) {
    return fmt::format(
        "sed 's/sight = \"angle-ray\"/{}/' yard.toml >now/yard.toml; sensebench gate now/yard.toml --baseline old",
        sight);
  };
  expect(0, "mkdir now; " + with_run(R"(sight = "batched")") + " --strict", "held to the figures of angle-ray");
  EXPECT_THAT(text("results/latest/timing.csv"), testing::Not(HasSubstr("angle-ray")));
  expect(1, with_run(R"(sight = "angle-ray", schedule = "interval:hz=1")"), "unnoticed rose from 0 to 1");
  expect(2, with_run(R"(sight = "none")"), "the sight row of angle-ray");
  // An update that does not read the file must not lose what the file named.
  expect(1,
         "sed -i '/radius/s/,40,/,39,/' old/correctness.csv; sensebench gate --baseline old --update; grep -q "
         "'\"run\": {' old/run.json; " +
             with_run(R"(sight = "angle-ray", schedule = "interval:hz=1")"));
}

//  two(-3)  one(-2)  guard --->  seen(1)  |wall(2)  hidden(3)
TEST_F(GateCommand, ANewCauseFailsThoughTheTotalFalls) {
  folder_.write("cell.toml", R"(level = "none"
    agents = 0
    ticks = 1
    solids = [{ box = [2, 0, -5, 2.2, 3, 5] }]
    place = [{ at = [0, 0, 0] }, { role = "target", at = [1, 0, 0] }, { role = "target", at = [3, 0, 0] },
             { role = "target", at = [-2, 0, 0] }, { role = "target", at = [-3, 0, 0] }])");
  const std::string gate = "sensebench gate cell.toml --sight ./mine.so --baseline old";
  build_plugin("mine.so", "-DSIXTH_SENSE_M=4");
  expect(0, gate + " --update");
  build_plugin("mine.so", "-DXRAY_M=4");
  expect(1, gate, "phantom.through_wall rose from 0 to 1");
  EXPECT_EQ(check({{"figure", "phantom"}})["verdict"], "better");
  expect(3, "rm old/causes.csv; " + gate + " --strict", "a new fault could hide");
}

TEST_F(GateCommand, BenchmarkJsonWorksInGoogleBenchmarksOwnComparePy) {
  const std::string tool = "/usr/share/benchmark/compare.py";
  if (!std::filesystem::exists(tool)) GTEST_SKIP() << "libbenchmark-tools is not installed";
  expect(0, "for side in old new; do sensebench run yard.toml --repetitions 9 --out $side; done");
  expect(0, "/usr/bin/python3 " + tool + " --dump_to_json diff.json benchmarks old/benchmark.json new/benchmark.json",
         "yard/sight/angle-ray/every-tick/agents:1/threads:1_pvalue");
  const auto mean_ms = [&](const std::string& side) {
    return std::stod(
        test::row_where(test::read_csv(folder_ / (side + "/timing.csv")), {{"sense", "sight"}})["tick_ms_mean"]);
  };
  int found = 0;
  for (const nlohmann::json& entry : nlohmann::json::parse(text("diff.json"))) {
    if (entry.at("name") != "yard/sight/angle-ray/every-tick/agents:1/threads:1_mean") continue;
    EXPECT_NEAR((1 + entry.at("measurements").at(0).at("time").get<double>()) * mean_ms("old") / mean_ms("new"), 1,
                1e-4);
    ++found;
  }
  EXPECT_EQ(found, 1);
}

}  // namespace
}  // namespace sensebench
