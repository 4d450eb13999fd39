#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

class NothingIsLost : public test::CommandTest {
 protected:
  /// Runs a line, and checks that the folder is the same after it, byte for byte.
  void expect_unchanged(const std::string& folder, int exit_code, const std::string& line,
                        const std::string& message = "") const {
    expect(0, fmt::format("rm -rf before; cp -a {} before", folder));
    expect(exit_code, line, message);
    expect(0, "diff -r before " + folder);
  }
};

TEST_F(NothingIsLost, ARecordingOrAPictureReplacesOnlyAnEarlierOne) {
  folder_.write("mine/hall.obj", test::obj_hall());
  folder_.write("mine/plan.svg", "<svg xmlns='http://www.w3.org/2000/svg'><!-- for sensebench --></svg>");
  const std::string play = "sensebench simulate stealth --level mine/hall.obj --agents 2 --ticks 3 --seeds 1 --record ";
  expect_unchanged("mine", 2, play + "mine/hall.obj", "is in the way");
  expect(0, play + "play.csv; " + play + "play.csv --seed 2; cp play.csv mine/engine.csv");
  expect_unchanged("mine", 2, play + "mine/engine.csv", "is in the way");

  expect(0,
         "sensebench run yard.toml; sensebench explain results/latest 1 --svg a.svg; sensebench inspect yard.toml "
         "--svg a.svg");
  expect_unchanged("mine", 2, "sensebench explain results/latest 1 --svg mine/hall.obj", "is in the way");
  expect_unchanged("mine", 2, "sensebench inspect yard.toml --svg mine/plan.svg", "is in the way");
}

TEST_F(NothingIsLost, ARunThatMeasuredNothingLeavesTheEarlierResults) {
  expect(0, "sensebench run yard.toml --out r; sensebench validate --filter range --out r; echo text >not-a-plugin.so");
  expect_unchanged("r", 2, "sensebench run --agents 0 --ticks 2 --out r", "keeps its earlier results");
  for (const char* command : {"run yard.toml", "budget yard.toml", "validate --filter range"})
    expect_unchanged("r", 2, fmt::format("sensebench {} --sight ./not-a-plugin.so --out r", command));
}

TEST_F(NothingIsLost, OnlyAnUpdateChangesABaseline) {
  expect(0, "sensebench gate yard.toml --baseline b --update");
  for (const char* command : {"run yard.toml", "validate --filter range", "inspect yard.toml", "gate --baseline b",
                              "gate yard.toml --paired batched batched", "report results/latest"})
    expect_unchanged("b", 2, fmt::format("sensebench {} --out b", command), "only `gate --update` changes");
  expect_unchanged("b", 0, "sensebench report b; rm b/report.html");
  expect(0, "rm b/.sensebench");
  expect_unchanged("b", 2, "sensebench run yard.toml --out b");
}

TEST_F(NothingIsLost, ACommandRemovesOnlyItsOwnResults) {
  expect(0,
         "sensebench run yard.toml; cp -r results/latest first; sensebench validate --filter range; sensebench inspect "
         "yard.toml");
  expect(0, "for file in first/*; do cmp $file results/latest/${file#*/}; done");
  expect(0, "sensebench budget yard.toml --sight batched", "now in results/latest/earlier-run");
  expect(0, "diff -r first results/latest/earlier-run; ls results/latest/{validate.csv,level.svg,episodes.csv}");
}

TEST_F(NothingIsLost, ResultsThatWereEditedOrBecomeABaselineAreKept) {
  folder_.write("hall.obj", test::obj_hall());
  const std::string run = "sensebench run --level hall.obj --agents 30 --ticks 2 --sight ray-fan --out r; ";
  expect(0, run + "echo 'my note' >>r/report.html; " + run + "grep 'my note' r/earlier-run/report.html");
  expect(0, "rm -r r/earlier-run; sensebench gate --baseline r --update; cd r; sensebench explain earlier-run 1");
  expect_unchanged("r", 2, "sensebench simulate --record r/seeds.csv", "is in a baseline");
}

TEST_F(NothingIsLost, AUsersPageIsNotOursForNamingUs) {
  folder_.write("out/report.html", "<!DOCTYPE html><h1>What sensebench told us</h1>");
  expect_unchanged("out", 2, "sensebench run yard.toml --out out", "report.html is in the way");
  expect(0, "sensebench run yard.toml --out ours; cp out/report.html ours");
  expect_unchanged("ours", 2, "sensebench run yard.toml --out ours", "report.html is in the way");
  expect_unchanged("ours", 2, "sensebench report ours", "report.html is in the way");
}

TEST_F(NothingIsLost, TwoRunsAtOnceLeaveTheFilesOfOne) {
  expect(0, R"(for try in 1 2 3 4 5 6; do
      sensebench run yard.toml --sight batched --hearing radius --out r & first=$!
      sensebench run yard.toml --sight angle-ray --out r; wait $first
      if grep -q batched r/run.json; then other=angle-ray; else other=batched; fi
      if grep -l $other r/*.csv r/benchmark.json; then exit 1; fi
    done)");
}

/// A preloaded library kills the run at its nth rename or removal of a file.
TEST_F(NothingIsLost, AKillLeavesOneRunsFilesOrAFolderThatIsRefused) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer must be the first library to load";
#endif
  folder_.write("kill.c", R"(#include <dlfcn.h>
    #include <signal.h>
    #include <stdlib.h>
    static void step(void) { static int n; if (++n == atoi(getenv("STEP"))) raise(SIGKILL); }
    int rename(const char* a, const char* b) { step(); return ((int (*)(const char*, const char*))dlsym(RTLD_NEXT, "rename"))(a, b); }
    int remove(const char* a) { step(); return ((int (*)(const char*))dlsym(RTLD_NEXT, "remove"))(a); })");
  const test::Outcome outcome = expect(0, R"sh(cc -D_GNU_SOURCE -shared -fPIC kill.c -o kill.so
    for ((step = 1; ; step++)); do
      sensebench run yard.toml --sight batched --out r --quiet
      test -z "$(find r -name '.sensebench-staging-*')"
      if STEP=$step LD_PRELOAD=$PWD/kill.so sensebench run yard.toml --sight coherent --out r --quiet; then break; fi
      if grep -qs batched r/*.{csv,json} && grep -qs coherent r/*.{csv,json}; then exit 1; fi
      if sensebench report r --quiet; then ls r/{timing,correctness,causes,reaction}.csv; else echo refused; fi
    done)sh");
  EXPECT_THAT(outcome.out, testing::HasSubstr("refused"));
}

class NothingIsLeaked : public test::CommandTest {
 protected:
  NothingIsLeaked() {
    folder_.write("secret dir/hall.obj", test::obj_hall());
    folder_.write("secret dir/s.toml", "glass = 'nothing'\nagents = 30\nticks = 2\nlimits = [{ missed = 0 }]");
    folder_.write("game/.keep", "");
    build_plugin("secret dir/mine.so", "-DMISS_PERCENT=50");
  }

  void expect_no_leak(const std::string& results) const {
    expect(1, fmt::format("grep -r -a -l -e secret -e '{}' {}", folder_.path().filename().string(), results));
  }

  const std::string in_game = "cd game; secret=$(realpath '../secret dir'); ";
};

TEST_F(NothingIsLeaked, ResultsNameNoFolderOutsideTheProject) {
  const std::string inputs = R"( "$secret/s.toml" --level "$secret/hall.obj" --sight "$secret/mine.so")";
  expect(1, in_game + "sensebench run --out r" + inputs);
  expect(0, in_game + "sensebench gate --update --baseline \"$PWD/../b\" --out g" + inputs);
  expect(
      1,
      in_game +
          R"(sensebench run '../secret dir/s.toml' --level '../secret dir/hall.obj' --sight '../secret dir/mine.so' --out ../far)");
  expect(0,
         in_game +
             R"(sensebench gate ../yard.toml --paired "$secret/mine.so" "$secret/mine.so" --time-limit 1e-9 --out p)");
  expect(1, in_game + R"(sensebench validate --filter range --sight "$secret/mine.so" --out v)");
  folder_.write("game/suite.toml",
                "case = [{ name = 'a', scenario = '../yard.toml' }, { name = 'b', level = '/no/secret/x.obj' }]");
  expect(2, "cd game; sensebench run suite.toml --out broken", "/no/secret/x.obj");
  expect_no_leak("game/{r,g,p,v,broken} b far");
  EXPECT_EQ(test::read_csv(folder_ / "game/r/timing.csv").front().at("strategy"), "mine.so");
}

TEST_F(NothingIsLeaked, ALevelIsFoundOnThisMachineAndNamedOnAnother) {
  expect(0, in_game + R"(sensebench run --level "$secret/hall.obj" --sight ray-fan --agents 30 --ticks 2 --out r)");
  expect(0, "sensebench explain game/r 1; sensebench gate --baseline game/r --strict");
  const std::string elsewhere = "export SENSEBENCH_CACHE=$PWD/other-cache; sensebench ";
  for (const std::string command : {"explain game/r 1", "gate --baseline game/r --strict"}) {
    expect(2, fmt::format("rm -rf other-cache; {}{}", elsewhere, command), "say where it is with --level");
    expect(0, fmt::format("{}{} --level 'secret dir/hall.obj'", elsewhere, command));
  }
}

TEST_F(NothingIsLeaked, TwoOutsidePlugInsOfOneNameStayTwoRows) {
  build_plugin("mine.so");
  expect(0, in_game + R"(sensebench gate ../yard.toml --update --baseline b --sight "../mine.so,$secret/mine.so")");
  EXPECT_EQ(test::row_where(test::read_csv(folder_ / "game/b/correctness.csv"), {{"missed", "0"}})["strategy"],
            "mine.so");
  expect(0, in_game + R"(sensebench gate ../yard.toml --strict --baseline b --sight "../mine.so,$secret/mine.so")",
         "mine.so#2");
}

}  // namespace
}  // namespace sensebench
