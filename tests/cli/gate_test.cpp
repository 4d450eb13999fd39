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
  //  guard ---> seen(8)   |wall(12)   hidden(15), who runs: radius hears it through the wall on each of 4 ticks
  GateCommand() {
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

  test::Outcome expect(int exit_code, const std::string& line, const std::string& message = "") const {
    test::Outcome outcome = sh("unset GITHUB_STEP_SUMMARY; set -e\n" + line);
    EXPECT_EQ(outcome.exit_code, exit_code) << line << "\n" << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(message)) << line;
    return outcome;
  }

  /// Sets a column in the lines of one sense.
  void edit(const std::string& file, const std::string& sense, const std::string& column,
            const std::string& value) const {
    expect(0, fmt::format(R"(awk -F, -v OFS=, 'NR == 1 {{ for (i = 1; i <= NF; i++) if ($i == "{}") at = i }}
                             $3 == "{}" {{ $at = "{}" }} 1' {} >edited; mv edited {})",
                          column, sense, value, file, file));
  }

  std::string text(const std::string& name) const { return read_file(folder_ / name); }
  test::CsvRow check(const test::CsvRow& values) const { return test::row_where(rows("gate.csv"), values); }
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
  EXPECT_EQ(expect(0, "ls old").out, "correctness.csv\nreaction.csv\nrun.json\ntiming.csv\n");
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

//  +-------+-------+
//  |  []   |       |     a wall with no way round, and a crate
//  +-------+-------+
TEST_F(GateCommand, AMovedCratePassesAndARemovedWallDoesNot) {
  const auto hall = [&](int crate_x, bool wall) {
    folder_.write("hall.toml", fmt::format(R"(level = "none"
        agents = 100
        targets = 100
        ticks = 2
        repetitions = 1
        run.sight = ["batched", "ray-fan:rays=4"]
        solids = [{{ box = [0, 0, 0, 24, 0, 12] }}, {{ box = [{}, 0, 3, {}, 1.5, 4] }}{}])",
                                           crate_x, crate_x + 1, wall ? ", { box = [12, 0, 0, 12.2, 3, 10] }" : ""));
  };
  hall(3, true);
  expect(0, "sensebench gate hall.toml --baseline old --update --seeds 6; test -f old/seeds.csv");
  hall(7, true);
  expect(0, "sensebench gate hall.toml --baseline old --seeds 6", "rates over several seeds");
  EXPECT_EQ(check({{"figure", "expected"}})["samples"], "6");
  hall(3, false);
  expect(1, "sensebench gate hall.toml --baseline old --seeds 6", "what the rule perceives rose");
  expect(1, "sensebench run hall.toml --out new; rm old/seeds.csv; sensebench gate --baseline old --candidate new");
}

// No verdict below rests on how long anything takes.

TEST_F(GateCommand, PairsTwoStrategiesInWorkerProcesses) {
  const std::string gate = "sensebench gate yard.toml --paired ";
  expect(0, gate + "radius occlusion-ray --threshold 1e12% --time-limit 1e5", "Passed");
  EXPECT_EQ(check({{"sense", "hearing"}, {"strategy", "occlusion-ray"}})["samples"], "10");
  expect(0, "sensebench report results/latest; grep '<h1>' results/latest/report.html", "Nothing got worse.");
  expect(0, gate + "batched batched --time-limit 1e-9", "inconclusive");
  expect(3, gate + "batched batched --time-limit 1e-9 --strict", "too few rounds");
  expect(2, gate + "batched", "write --paired OLD NEW");
  expect(2, gate + "batched radius", "two strategies of one sense");
  expect(2, gate + "batched bached", "did you mean 'batched'");
  expect(2, "sensebench gate yard.toml --against /bin/true", "a build of sensebench");
}

/// The other build is a script that knows only the published protocol. It passes the questions on to a real worker,
/// and changes the answers.
TEST_F(GateCommand, SpeaksVersionOneOfTheProtocolToAnotherBuild) {
  folder_.write("other", R"(#!/usr/bin/env python3
import os, re, socket, struct, subprocess, sys
def send(line, data): line.sendall(struct.pack("=QQ", len(data), 2**64 - 1 - len(data)) + data)
def receive(line):
    header = line.recv(16, socket.MSG_WAITALL) or sys.exit()
    return line.recv(struct.unpack("=QQ", header)[0], socket.MSG_WAITALL)
assert sys.argv[1:] == "gate --worker 1 --sight batched --schedule every-tick".split()
parent = socket.socket(fileno=os.dup(3))
worker, far = socket.socketpair()
os.dup2(far.fileno(), 3)
subprocess.Popen(["sensebench"] + sys.argv[1:], pass_fds=[3])
send(worker, receive(parent))
ready = receive(worker)
assert re.fullmatch(rb"ok h[0-9a-f]{16}", ready), ready
send(parent, os.environb.get(b"READY", ready))
while True: send(parent, b"ok %r" % (int(receive(parent)) * 1e-9))
)");
  const std::string gate = "sensebench gate yard.toml --against ./other --sight batched --time-limit 1e5";
  expect(1, "chmod +x other; " + gate, "in fresh processes");
  expect(0, "READY='ok h0' " + gate, "different frames");
  expect(2, "READY='error it is too old' " + gate, "batched in ./other: it is too old");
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
