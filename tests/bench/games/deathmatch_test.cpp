#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/bench/games/staged.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;

/// A bot at the origin who looks along +X and never misses, and others who do not shoot back.
std::string bot_against(const std::string& others, const std::string& temper, const std::string& keys = "") {
  return fmt::format(R"(
    hearing = false
    sight = {{ aim_points = [[0, 1.6, 0]], zones = [{{ range = 30, angle = 90 }}] }}
    place = [{{ name = "bot", at = [0, 0, 0], gaze = [1, 0, 0] }}, {}]
    [play]
    game = "deathmatch"
    accuracy = 1
    tempers = ["{}"]
    {})",
                     others, temper, keys);
}

constexpr const char* kDummyAhead = "{ name = 'dummy', role = 'target', at = [10, 0, 0] }";

// Shots at 0.3, 0.55, 0.8 and 1.05 s. The dummy is back 2 s later, and falls again 1.05 s after that.
TEST(DeathmatchPlay, ABotAimsThenShootsAndItsEnemyRespawns) {
  test::Staged play(test::kOpenGround, bot_against(kDummyAhead, "patroller"));
  EXPECT_EQ(play.until(1.03).outcome("kills"), 0);
  EXPECT_EQ(play.until(1.05).outcome("kills"), 1);
  EXPECT_NEAR(play.outcome("time_to_first_shot_s").value_or(0), 0.3, 1e-6);
  EXPECT_EQ(play.until(3.3).outcome("shots"), 4);
  EXPECT_EQ(play.until(4.1).outcome("kills"), 2);
}

// Three shots by 0.8 s, and the next 2 s later.
TEST(DeathmatchPlay, AnEmptyGunIsReloaded) {
  test::Staged play(test::kOpenGround, bot_against(kDummyAhead, "patroller", "ammunition = 3"));
  EXPECT_EQ(play.until(2.78).outcome("shots"), 3);
  EXPECT_EQ(play.until(2.8).outcome("shots"), 4);
}

TEST(DeathmatchPlay, TwoBotsEyeToEyeFallTogether) {
  test::Staged play(test::kOpenGround, R"(
    play = { game = "deathmatch", accuracy = 1, tempers = ["patroller"] }
    place = [{ role = "both", at = [0, 0, 0] }, { role = "both", at = [10, 0, 0], gaze = [-1, 0, 0] }])");
  EXPECT_EQ(play.until(1.05).outcome("kills"), 2);
}

//  behind  O-->   near   far
TEST(DeathmatchPlay, TheNearestVisibleEnemyIsFirstUnlessOnlyTheNearestIsTested) {
  const std::string others = R"({ name = "far", role = "target", at = [12, 0, -1] },
    { name = "near", role = "target", at = [8, 0, 1] }, { name = "behind", role = "target", at = [-2, 0, 0] })";
  test::Staged play(test::kOpenGround, bot_against(others, "patroller"));
  EXPECT_EQ(play.until(1.5).outcome("kills"), 1);
  EXPECT_LT(play.story("near").back().time_s, 1.1);
  test::Staged shortcut(test::kOpenGround, bot_against(others, "patroller", "nearest_only = true"));
  EXPECT_EQ(shortcut.until(1.5).outcome("shots"), 0);
}

//  O - - - - - o    From the lineup. The head shows over a wall 1.4 m high, and the chest does not.
//  |_________#_|
TEST(DeathmatchPlay, ShotsAtASeenHeadGoIntoCover) {
  test::Staged play(test::kOpenGround,
                    "solids = [{ box = [[9, 0, -5], [9.2, 1.4, 5]] }]\n" + bot_against(kDummyAhead, "patroller"));
  EXPECT_EQ(play.until(1.3).outcome("shots_into_cover"), 5);
  EXPECT_EQ(play.outcome("shots_at_hidden"), 0);
  EXPECT_EQ(play.outcome("kills"), 0);
}

//  O-->  D  T      The door shuts at 0.4 s. A bot that looks once a second shoots on at 0.55 and 0.8 s.
TEST(DeathmatchPlay, SlowPollingShootsAtAHiddenTarget) {
  const std::string state = R"(
    solids = [{ group = "Door", box = [[5, 0, -5], [5.2, 3, 5]] }]
    doors = [{ groups = ["Door"], open = true, toggle = [0.4] }])" +
                            bot_against(kDummyAhead, "patroller");
  test::Staged slow(test::kOpenGround, "run.schedule = 'interval:hz=1:stagger=false'\n" + state);
  EXPECT_EQ(slow.until(2).outcome("shots_at_hidden"), 2);
  EXPECT_EQ(slow.outcome("shots"), 3);
  test::Staged prompt(test::kOpenGround, state);
  EXPECT_EQ(prompt.until(2).outcome("shots"), 1);
}

TEST(DeathmatchPlay, APatrollerStaysAndAPursuerGoesWhereItSawItsEnemy) {
  const std::string glimpsed = "{ role = 'target', at = [10, 0, 0], vanish = 0.2 }";
  test::Staged patroller(test::kOpenGround, bot_against(glimpsed, "patroller"));
  EXPECT_EQ(patroller.until(4).feet("bot"), Vec3{});
  test::Staged pursuer(test::kOpenGround, bot_against(glimpsed, "pursuer"));
  EXPECT_THAT(pursuer.until(4).deeds("bot"), ElementsAre("pursue", "patrol"));
  EXPECT_TRUE(pursuer.reached_s("bot", {10, 0, 0}));
}

//  O  |  T      The end of the wall is 11 m away, which is over 3 s at a run.
TEST(DeathmatchPlay, ATrackerFindsAHiddenEnemyAndShootsOnlyOnSight) {
  test::Staged tracker(test::kWalledGround, bot_against(kDummyAhead, "tracker"));
  EXPECT_EQ(tracker.until(3).outcome("shots"), 0);
  EXPECT_EQ(tracker.until(6).outcome("kills"), 1);
  EXPECT_EQ(tracker.outcome("shots_at_hidden"), 0);
  test::Staged pursuer(test::kWalledGround, bot_against(kDummyAhead, "pursuer"));
  EXPECT_EQ(pursuer.until(6).outcome("shots"), 0);
}

}  // namespace
}  // namespace sensebench
