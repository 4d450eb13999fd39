#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/bench/games/staged.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;

/// A guard at the origin who looks along +X and sees 10 m, and an intruder with these keys.
std::string guard_and(const std::string& intruder, const std::string& grade = "alert") {
  return fmt::format(R"(
    play = {{ game = "stealth", respawn = 100, search_radius = 4, search_for = 5 }}
    reaction.delay = 0.25
    sight.zones = [{{ range = 10, angle = 90, grade = "{}" }}]
    place = [{{ name = "guard", at = [0, 0, 0], gaze = [1, 0, 0] }}, {{ name = "thief", role = "target", {} }}]
  )",
                     grade, intruder);
}

TEST(StealthPlay, AGuardWalksItsWaypointsInOrderAndComesBack) {
  test::Staged play(test::kOpenGround, R"(
    play.game = "stealth"
    place = [{ name = "guard", route = [[0, 0, 0], [6, 0, 0], [6, 0, 6]] }])");
  play.until(20);
  EXPECT_THAT(play.deeds("guard"), ElementsAre("patrol"));
  EXPECT_NEAR(play.reached_s("guard", {6, 0, 0}).value_or(0), 5.7 / 1.5, 0.1);
  EXPECT_GT(play.reached_s("guard", {6, 0, 6}), 11 / 1.5);
  EXPECT_GT(play.reached_s("guard", {3, 0, 3}), play.reached_s("guard", {6, 0, 6}));
}

//  O------->T      T is gone after half a second.
TEST(StealthPlay, ASuspiciousGuardWalksThereSearchesAndGivesUp) {
  test::Staged play(test::kOpenGround, guard_and("at = [8, 0, 0], vanish = 0.5", "suspicious"));
  play.until(22);
  EXPECT_THAT(play.deeds("guard"), ElementsAre("patrol", "investigate", "search", "give_up", "patrol"));
  EXPECT_NEAR(play.began("guard", "investigate").time_s, 0.25, 1e-6);
  EXPECT_NEAR(std::ranges::max(play.speeds_mps("guard")), 1.5, 0.001);
  const auto search = play.began("guard", "search");
  EXPECT_LE(distance(search.agent.feet, Vec3{8, 0, 0}), 0.2F);
  EXPECT_NEAR(play.began("guard", "give_up").time_s - search.time_s, 5, 1e-6);
  float farthest_m = 0;
  for (const auto& moment : play.story("guard")) {
    if (moment.doing == "search") farthest_m = std::max(farthest_m, distance(moment.agent.feet, search.agent.feet));
  }
  EXPECT_GT(farthest_m, 1);
  EXPECT_LE(farthest_m, 4);
  EXPECT_LE(length(play.feet("guard")), 0.3F);
  EXPECT_EQ(play.outcome("alarms"), 0);
}

// The delay, then 7.2 m to arm's length at 4.5 m/s, and 0.19 s lost in speeding up at 12 m/s²: 2.04 s.
TEST(StealthPlay, AnAlertGuardChasesAndCatches) {
  test::Staged play(test::kOpenGround, guard_and("at = [8, 0, 0]"));
  EXPECT_EQ(play.until(2).outcome("caught"), 0);
  EXPECT_EQ(play.until(2.1).outcome("caught"), 1);
  EXPECT_THAT(play.deeds("guard"), ElementsAre("patrol", "chase"));
  EXPECT_EQ(play.outcome("alarms"), 1);
  EXPECT_EQ(play.outcome("alarms_through_walls"), 0);
}

TEST(StealthPlay, AGuardActsOnItsSensesAndNothingElse) {
  test::Staged play(test::kOpenGround, "run.sight = 'none'\n" + guard_and("at = [0.5, 0, 0]"));
  EXPECT_THAT(play.until(3).deeds("guard"), ElementsAre("patrol"));
  EXPECT_EQ(play.outcome("caught"), 0);
}

//  T  O-->        T passes behind the guard.
TEST(StealthPlay, ASilentIntruderGetsThroughAndALoudOneIsCaught) {
  test::Staged silent(test::kOpenGround, guard_and("route = [[-3, 0, -4], [-3, 0, 4]], noise = 'sneak'"));
  EXPECT_EQ(silent.until(6).outcome("got_through"), 1);
  EXPECT_EQ(silent.outcome("time_to_detection_s"), std::nullopt);
  test::Staged loud(test::kOpenGround, guard_and("route = [[-3, 0, -4], [-3, 0, 4]], noise = 'run'"));
  EXPECT_EQ(loud.until(6).outcome("got_through"), 0);
  EXPECT_EQ(loud.outcome("caught"), 1);
}

//  O-->    <--T     From 13 m at 1.5 m/s. The guard sees 10 m by day, and 3 m in the dark.
TEST(StealthPlay, DarknessPutsOffDetection) {
  const auto detected_s = [](int light) {
    test::Staged play(test::kOpenGround,
                      guard_and(fmt::format("route = [[13, 0, 0], [1, 0, 0]], noise = 0, light = {}", light)));
    return play.until(8).outcome("time_to_detection_s").value_or(0);
  };
  constexpr double kSpeedingUpS = 1.5 / 12 / 2;
  EXPECT_NEAR(detected_s(1), (13 - std::sqrt(100 - 0.16)) / 1.5 + kSpeedingUpS, 0.02);
  EXPECT_NEAR(detected_s(0), (13 - std::sqrt(9 - 0.16)) / 1.5 + kSpeedingUpS, 0.02);
}

//  O  |  T      6 m apart, and over 22 m by the way round. The sound carries 20 m.
TEST(StealthPlay, RadiusHearingRaisesAnAlarmThroughAWall) {
  const std::string state = guard_and("at = [6, 0, -2], noise = 20");
  test::Staged by_radius(test::kWalledGround, "run.hearing = 'radius'\n" + state);
  EXPECT_EQ(by_radius.until(1).outcome("alarms_through_walls"), 1);
  test::Staged by_rule(test::kWalledGround, "run.hearing = 'reference'\n" + state);
  EXPECT_EQ(by_rule.until(1).outcome("alarms"), 0);
}

//  O - - - - - o    From the lineup. A level ray passes over the low wall to the head, which the rule does not aim at.
//  |_________#_|
TEST(StealthPlay, AGlimpseIsNoAlarmThroughAWall) {
  const std::string state = "solids = [{ box = [[7, 0, -5], [7.2, 1.4, 5]] }]\n" + guard_and("at = [8, 0, 0]");
  EXPECT_EQ(test::Staged(test::kOpenGround, state).until(0.1).outcome("alarms"), 0);
  test::Staged by_fan(test::kOpenGround, "run.sight = 'ray-fan:rays=64'\n" + state);
  EXPECT_EQ(by_fan.until(0.1).outcome("alarms"), 1);
  EXPECT_EQ(by_fan.outcome("alarms_through_walls"), 0);
}

TEST(StealthPlay, IntrudersOfTheCrowdRunWalkAndSneakToTheGoal) {
  test::Staged play(test::kOpenGround, R"(
    targets = 3
    play = { game = "stealth", goals = [[39, 0, 39]], respawn = 1000 }
    crowd = { near = [0, 0, 0], radius = 5 }
    place = [{ at = [-39, 0, -39], gaze = [-1, 0, 0] }])");
  play.until(80);
  for (const auto& [name, gait, speed_mps] : {std::tuple("1", "run", 3.5), {"2", "walk", 1.5}, {"3", "sneak", 0.8}}) {
    EXPECT_THAT(play.deeds(name), ElementsAre(gait));
    EXPECT_NEAR(std::ranges::max(play.speeds_mps(name)), speed_mps, 0.001);
    EXPECT_TRUE(play.reached_s(name, {39, 0, 39}));
  }
  EXPECT_EQ(play.outcome("got_through"), 3);
}

}  // namespace
}  // namespace sensebench
