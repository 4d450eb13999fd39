#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/godot_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

/// Runs the add-on with no window, in the example or in one of the scenes of tests/cli/godot4.
class Godot4 : public test::GodotTest {
 protected:
  static constexpr const char* kSentry =
      "--record.sees=can_see --record.hears=noticed --record.mask=all --record.seconds=0.5 ";

  void SetUp() override {
    const test::Outcome found =
        sh(fmt::format(R"(printenv SENSEBENCH_GODOT4 | grep . || command -v '{}/.cache/godot4/godot4' godot4)",
                       test::source_folder().string()));
    godot_ = found.out.substr(0, found.out.find('\n'));
    if (godot_.empty()) GTEST_SKIP() << "there is no Godot 4; run scripts/fetch-godot4, or set SENSEBENCH_GODOT4";
  }

  void use_example() const {
    expect(0, fmt::format("cp -r '{}/fixtures/engines/godot4' game", test::source_folder().string()));
  }

  void use_scene(const std::string& script, const std::string& more_settings = "") const {
    expect(0, fmt::format("cp -r '{0}/tests/cli/godot4' game; cp -r '{0}/fixtures/engines/godot4/addons' game",
                          test::source_folder().string()));
    folder_.write("game/project.godot",
                  "config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n" + more_settings);
    write_scene("main.tscn", script, 4);
  }

  void run_godot(int exit_code, const std::string& words, const std::string& message = "") const {
    const test::Outcome outcome = expect(
        exit_code, fmt::format("{} '{}' --headless --fixed-fps 60 --path game {}", kOwnHome, godot_, words), message);
    // Godot carries on after an error in a script.
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("SCRIPT ERROR")));
  }

  void record(const std::string& flags, int exit_code = 0, const std::string& message = "") const {
    run_godot(exit_code, "addons/sensebench/record.tscn -- " + flags, message);
  }

  void judge(int exit_code, const std::string& words, const std::string& message = "") const {
    expect(exit_code, "sensebench judge --level recording/level.obj --trace recording/trace.csv " + words, message);
  }

  double count(const std::string& sense, const std::string& verdict) const {
    return std::stod(test::row_where(rows("correctness.csv"), {{"sense", sense}}).at(verdict));
  }

  std::vector<test::CsvRow> trace() const { return test::read_csv(folder_ / "recording/trace.csv"); }

  std::set<std::string> values_of(const std::string& column, const test::CsvRow& where = {}) const {
    std::set<std::string> values;
    for (const test::CsvRow& row : trace()) {
      if (std::ranges::includes(row, where) && !row.at(column).empty()) values.insert(row.at(column));
    }
    return values;
  }

 private:
  std::string godot_;
};

TEST_F(Godot4, TheExamplesSensorPassesInBothSenses) {
  use_example();
  record("");
  judge(0, "game/rule.toml", "reaction times (");
  EXPECT_GT(count("sight", "agreed"), 500);
  EXPECT_GT(count("hearing", "agreed"), 50);
  EXPECT_THAT(values_of("height"), testing::ElementsAre("0.90000", "1.80000"));
  EXPECT_THAT(values_of("kind"), testing::ElementsAre("camera", "guard"));
  EXPECT_THAT(values_of("open"), testing::ElementsAre("Gate"));
  EXPECT_THAT(values_of("id", {{"role", "blocker"}}), testing::ElementsAre("Cart", "Gate"));
}

TEST_F(Godot4, ASensorThatCastsFromItsFeetIsCaught) {
  use_example();
  record("--sensor.casts_from_feet=true --record.targets=intruder.gd --record.seconds=10");
  judge(1, "game/rule.toml", "low_obstacle");
  EXPECT_GT(count("sight", "missed"), 50);
  EXPECT_EQ(count("hearing", "missed") + count("hearing", "phantom"), 0);
}

TEST_F(Godot4, ASensorThatHearsThroughWallsIsCaught) {
  use_example();
  record("--sensor.hears_through_walls=true");
  judge(1, "game/rule.toml", "too_muffled");
  EXPECT_EQ(count("sight", "missed") + count("sight", "phantom"), 0);
}

TEST_F(Godot4, AnUnchangedGameGetsItsBugNamed) {
  use_scene("plain_game.gd");
  record(
      "--record.observers='Enemy*' --record.targets=player --record.sees=player_in_sight --record.eye=Head "
      "--record.seconds=7",
      0, "layers [1, 3]");
  EXPECT_THAT(values_of("y", {{"id", "Hero"}}), testing::ElementsAre("0.00000"));
  const std::string centre = "--set 'sight.aim_points=[[0, 0.9, 0]]' ";
  judge(1, centre + "--set 'sight.zones={ range = 10, angle = 90 }'", "beyond_bearing");
  judge(0, centre + "--set 'sight.zones={ range = 10, angle = 180 }' --lag 0");
}

TEST_F(Godot4, AsAnAutoloadItRecordsFromOneMenuToTheNext) {
  use_scene("menu.gd", "[autoload]\nRecorder=\"*res://addons/sensebench/recorder.gd\"\n");
  write_scene("game.tscn", "props.gd", 4);
  run_godot(0, "--quit-after 90 -- --record.sees=can_see --record.mask=1 --flaw=leaves", "the scene has changed");
  judge(0, "--lag 0");
}

//  G --->  Near  ( smoke )  Far      Half a metre of smoke is before Near, and four are before Far.
TEST_F(Godot4, RecordsSmokeAndSoundsWithNoAgent) {
  use_scene("props.gd");
  record(std::string(kSentry) + "--record.reacts=grades --record.light=glow");
  EXPECT_THAT(values_of("reacts"), testing::ElementsAre("Near__the_first:suspicious"));
  EXPECT_THAT(values_of("light"), testing::ElementsAre("0.75000"));
  EXPECT_THAT(values_of("noise", {{"id", "Bottle"}, {"role", "sound"}}), testing::ElementsAre("12.00000"));
  record(kSentry);
  judge(0, "--lag 0 --set hearing.round_corners=false");
  EXPECT_EQ(count("sight", "agreed"), static_cast<double>(values_of("time").size()));
  EXPECT_EQ(count("hearing", "agreed"), 1);
}

TEST_F(Godot4, AKilledGameLeavesAWholeRecording) {
  use_scene("props.gd");
  record(std::string(kSentry) + "--flaw=killed", 128 + 9);
  EXPECT_THAT(values_of("open"), testing::ElementsAre("Barrel"));
  judge(0, "--lag 0 --set hearing.round_corners=false --set 'doors[0].groups=movable'");
}

TEST_F(Godot4, WhatCannotBeWrittenFailsLoudly) {
  use_scene("props.gd");
  const std::string flags = kSentry;
  record(flags + "--flaw=rolls", 2, "error: Barrel has moved, changed or appeared, and is not made of boxes");
  record(flags + "--flaw=boxed");
  EXPECT_THAT(values_of("x", {{"id", "Barrel"}, {"shape", "box"}, {"sy", "2.00000"}}),
              testing::ElementsAre("10.00000"));
  record(flags + "--flaw=ignored");
  EXPECT_THAT(text("recording/level.obj"), testing::Not(HasSubstr("Barrel")));
  record(flags + "--flaw=soft", 2, "error: Flag is a SoftBody3D, which cannot be written");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "recording/level.obj"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "recording/trace.csv"));
}

TEST_F(Godot4, AWrongSettingNamesItsFix) {
  use_scene("props.gd");
  const std::string flags = kSentry;
  record(flags + "--record.seen=x", 2, "--record.seen=x is not --record.NAME=VALUE; the names are");
  record(flags + "--record.sees=x", 2,
         "no agent has a member 'x'; name the right one with --record.sees. Guard has: grades");
  record(flags + "--record.sees=visible", 2, "Guard:visible is a bool, which cannot say which of the 2 targets");
  record(flags + "--record.observers=x", 2, "nothing was recorded, as no Node3D fits 'x'");
  record(flags + "--record.mask=", 2, "no observer has a RayCast3D; give the mask");
  record(flags + "--record.mask=8", 2, "no fixed collider is on layers [4]");
}

class Godot4Physics : public Godot4, public testing::WithParamInterface<std::string> {
 protected:
  static std::string engine() { return fmt::format("[physics]\n3d/physics_engine=\"{}\"\n", GetParam()); }
};

TEST_P(Godot4Physics, TheLevelIsWhatRaysOnTheMaskHit) {
  use_scene("shapes.gd", engine());
  record("--record.mask=5 --record.seconds=0.1");
  expect_same_rays_as_godot("recording/level.obj", 31);
}

TEST_P(Godot4Physics, DoorsAndBlockersFollowWhatRaysHit) {
  use_scene("movers.gd", engine());
  record("--record.mask=5 --record.seconds=1");
  // The physics server takes some changes a frame late.
  judge(0, "--lag 0.02 --set 'sight.zones={ range = 3, angle = 360 }' --set 'doors[0].groups=movable'");

  // Each of the twelve colliders hides its player for a part of the time.
  const std::set<std::string> watchers = values_of("id", {{"role", "observer"}});
  EXPECT_EQ(watchers.size(), 12U);
  EXPECT_EQ(values_of("id", {{"role", "observer"}, {"sees", ""}}), watchers);
  EXPECT_EQ(values_of("sees").size(), watchers.size());
}

INSTANTIATE_TEST_SUITE_P(Engines, Godot4Physics, testing::Values("GodotPhysics3D", "Jolt Physics"),
                         [](const auto& engine) { return engine.param.substr(0, engine.param.find(' ')); });

}  // namespace
}  // namespace sensebench
