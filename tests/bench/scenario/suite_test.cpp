#include "bench/scenario/suite.hpp"

#include <gmock/gmock.h>

#include "bench/scenario/scenario.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

class SuiteFile : public testing::Test {
 protected:
  std::vector<Case> read(std::string_view suite, CaseChoice choice = {}) const {
    choice.source = folder_.write("ci/suite.toml", suite).string();
    return read_cases(choice);
  }
  test::TempFolder folder_;
};

TEST_F(SuiteFile, FlagsWinOverTheCaseThatOverTheSuiteAndThatOverTheScenario) {
  folder_.write("ci/base.toml", "tick_hz = 1\nticks = 1\nrepetitions = 1\nseed = 1");
  const auto cases = read(R"(
    ticks = 2
    repetitions = 2
    seed = 2
    case = [{ name = "a", scenario = "base.toml", repetitions = 3, seed = 3 }])",
                          {.overrides = {{"seed", Setting::of_number(4, "--seed")}}});
  const Scenario scenario = read_scenario(cases.at(0).settings);
  EXPECT_EQ(scenario.tick_hz, 1);
  EXPECT_EQ(scenario.ticks, 2U);
  EXPECT_EQ(scenario.repetitions, 3U);
  EXPECT_EQ(scenario.seed, 4U);
}

TEST_F(SuiteFile, ALaterLayerSwitchesASenseOnAsItWas) {
  folder_.write("ci/base.toml", "sight.eye_height = 1\nhearing.alert_share = 0.25\nkinds.guard.sight.dark_factor = 0");
  for (const std::string earlier : {"", "sight = false\nhearing = false\nkinds.guard.sight = false\n"}) {
    const auto cases = read(earlier +
                            "[[case]]\nname = 'a'\nscenario = 'base.toml'\n"
                            "sight = true\nhearing.direct = false\nkinds.guard.sight = true");
    const Kind guard = read_scenario(cases.at(0).settings).kinds[kGuardKind].kind;
    EXPECT_EQ(guard.sight.senses, kAllLayers);
    EXPECT_EQ(guard.sight.eye_height_m, 1);
    EXPECT_EQ(guard.sight.dark_factor, 0);
    EXPECT_EQ(guard.hearing.alert_share, 0.25F);
  }
}

TEST_F(SuiteFile, APathHoldsFromTheFileThatWritesIt) {
  folder_.write("ci/sub/base.toml", R"(level = 'maps\keep.obj')");
  const std::string suite = "case = [{ name = 'a', scenario = 'sub/base.toml', navmesh = 'nav.obj' }]";
  const LevelSpec level = read_scenario(read(suite).at(0).settings).level;
  EXPECT_EQ(level.source.text, (folder_ / "ci/sub/maps/keep.obj").string());
  EXPECT_EQ(level.navmesh.value_or(Setting{}).text, (folder_ / "ci/nav.obj").string());
  const auto flagged = read(suite, {.overrides = {{"level", Setting::of_text("mine.obj", "--level")}}});
  EXPECT_EQ(read_scenario(flagged.at(0).settings).level.source.text, "mine.obj");
}

TEST_F(SuiteFile, OnlyALevelCanBeGenerated) {
  const auto cases = read("case = [{ name = 'a', level = 'town', navmesh = 'town' }]");
  const LevelSpec level = read_scenario(cases.at(0).settings).level;
  EXPECT_EQ(level.source.text, "town");
  EXPECT_EQ(level.navmesh.value_or(Setting{}).text, (folder_ / "ci/town").string());
}

TEST_F(SuiteFile, AFilterIsAWholeNameAPartOrAPattern) {
  const auto kept = [&](const char* filter) {
    std::string names;
    for (const Case& each :
         read("case = [{ name = 'keep' }, { name = 'keep-dark' }, { name = 'yard' }]", {.filter = filter})) {
      names += each.name + ";";
    }
    return names;
  };
  EXPECT_EQ(kept("keep"), "keep;");
  EXPECT_EQ(kept("ar"), "keep-dark;yard;");
  EXPECT_EQ(kept("k*"), "keep;keep-dark;");
  EXPECT_EQ(kept("yard,keep"), "keep;yard;");
  EXPECT_EQ(test::error_of([&] { kept("yrad"); }), "--filter: 'yrad' fits no case; did you mean 'yard'?");
}

TEST_F(SuiteFile, ACaseWithAMissingScenarioKeepsItsErrorToItself) {
  const auto cases = read("case = [{ name = 'a', scenario = 'patorl' },\n{ name = 'b' }]");
  EXPECT_THAT(cases.at(0).error, testing::ContainsRegex("suite.toml:1: .*did you mean 'patrol'"));
  EXPECT_EQ(cases.at(1).error, "");
}

TEST_F(SuiteFile, RefusesCasesThatCannotBeToldApart) {
  using testing::HasSubstr;
  EXPECT_THAT(test::error_of([&] { read("case = [{ name = 'a' }, { name = 'a' }]"); }), HasSubstr("rename one"));
  EXPECT_THAT(test::error_of([&] { read("[[case]]\nagents = 5"); }), HasSubstr("case[0].name is missing"));
  EXPECT_THAT(test::error_of([&] { read("[[cases]]\nname = 'a'"); }), HasSubstr("did you mean 'case'?"));
}

TEST(BuiltInSuite, StandardCoversTheThreeLevelsAndTheHeist) {
  std::vector<std::string> levels;
  for (const Case& each : read_cases({.source = "standard"})) {
    levels.push_back(read_scenario(each.settings).level.source.text);
  }
  EXPECT_THAT(levels, testing::ElementsAre("town", "rooms", "field", "town:size=160"));
}

}  // namespace
}  // namespace sensebench
