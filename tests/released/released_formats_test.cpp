#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

// Each folder here holds what a released commit wrote, and is never made again:
//
//   sensebench run hall.toml --agents 5 --targets 4 --ticks 1 --out results
//   sensebench gate hall.toml --baseline baseline --update

namespace sensebench {
namespace {

class ReleasedFormats : public test::CommandTest, public testing::WithParamInterface<const char*> {
 protected:
  ReleasedFormats() {
    expect(0, fmt::format("cp -r '{}/tests/released/{}' game", test::source_folder().string(), GetParam()));
  }
};

TEST_P(ReleasedFormats, StillGate) {
  for (const char* words : {"--baseline game/baseline", "game/hall.toml --baseline game/baseline",
                            "--baseline game/results", "--baseline game/baseline --candidate game/baseline"})
    expect(0, fmt::format("sensebench gate --strict {}", words), "Passed");
  expect(1,
         "sed -i '/radius/s/,false,/,false,1/' game/baseline/correctness.csv; sensebench gate --baseline game/baseline",
         "what the rule perceives fell");
}

TEST_P(ReleasedFormats, TheSameAnswersPassWhateverTheReleaseCalledTheirCauses) {
  expect(0,
         "sed -i 's/longer_way_round/through_wall/' game/results/causes.csv; "
         "sensebench gate --strict --baseline game/results",
         "Passed");
}

TEST_P(ReleasedFormats, StillExplainAndReport) {
  const test::CsvRow first = test::read_csv(folder_ / "game/results/mismatches.csv").front();
  expect(0, "sensebench explain game/results 1", first.at("cause"));
  expect(0,
         "rm game/results/report.html; for folder in results baseline; do sensebench report game/$folder; grep -q "
         "'ray-fan:rays=4' game/$folder/report.html; done");
}

TEST_P(ReleasedFormats, ABaselineIsGuardedAndCanBeUpdated) {
  expect(2, "sensebench run yard.toml --out game/baseline", "is a baseline");
  expect(0,
         "sensebench gate --baseline game/baseline --update; ls game/baseline/causes.csv game/baseline/scene-*.bin; "
         "test ! -e game/baseline/seeds.csv");
  expect(0, "sensebench run game/hall.toml --out game/results; test ! -e game/results/earlier-run");
}

TEST_P(ReleasedFormats, ABaselinesSeedsStillCatchARemovedWall) {
  folder_.write("game/hall.obj", test::obj_hall(3, false));
  expect(1, "SENSEBENCH_CACHE=cache sensebench gate --baseline game/baseline", "by the spread of 10 seeds");
  folder_.write("game/hall.obj", test::obj_hall(5));
  expect(3, "SENSEBENCH_CACHE=cache sensebench gate --baseline game/baseline --strict", "it could have seen");
}

// The release took no notice of names, so it would have made the very same results of this file.
TEST_P(ReleasedFormats, ALevelThatIsNowReadOtherwiseIsToldAsSuch) {
  folder_.write("game/hall.obj", test::obj_hall(3, false) + "o wall-noimp\n" + test::obj_box(12, 0, 0, 12.2, 3, 10));
  expect(1, "SENSEBENCH_CACHE=cache sensebench gate --baseline game/baseline", "read levels otherwise");
  EXPECT_THAT(text("results/latest/gate.md"), testing::HasSubstr("--include"));
  expect(0, "sensebench explain game/results 1",
         test::read_csv(folder_ / "game/results/mismatches.csv").front().at("cause"));
}

INSTANTIATE_TEST_SUITE_P(All, ReleasedFormats, testing::Values("5d262b1"), [](const auto& each) { return each.param; });

}  // namespace
}  // namespace sensebench
