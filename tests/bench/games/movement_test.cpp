#include <numbers>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/bench/games/staged.hpp"

namespace sensebench {
namespace {

/// Guards with nobody to look for.
std::string walkers(const std::string& place, const std::string& keys = "") {
  return fmt::format("place = [{{ name = 'w', {} }}]\n[play]\ngame = 'stealth'\n{}", place, keys);
}

double degrees_between(Vec3 a, Vec3 b) {
  return std::abs(std::remainder(std::atan2(widen(a.z), widen(a.x)) - std::atan2(widen(b.z), widen(b.x)),
                                 2 * std::numbers::pi)) /
         std::numbers::pi * 180;
}

//     .^.
//  W ' | ' G      By the end of the wall it is 2 * sqrt(4.6² + 10²) + 0.8 = 22.8 m.
TEST(PlayMovement, AWalkerGoesRoundAWallByTheShortestWay) {
  test::Staged play(test::kWalledGround, walkers("route = [[0, 0, 0], [10, 0, 0]]"));
  EXPECT_NEAR(play.until(17).reached_s("w", {10, 0, 0}).value_or(0), 22.5 / 1.5, 0.5);
  for (const auto& moment : play.story("w")) {
    const Vec3 feet = moment.agent.feet;
    ASSERT_TRUE(std::abs(feet.x - 5) > 0.399F || feet.z > 9.999F) << "off the navmesh at " << moment.time_s;
  }
  EXPECT_EQ(play.moves().stuck, 0U);
}

TEST(PlayMovement, TurnsAndChangesOfSpeedAreGradual) {
  test::Staged play(test::kOpenGround,
                    walkers("route = [[0, 0, 0], [5, 0, 0], [0, 0, 1]], speed = 4", "turn_rate = 90"));
  const auto& story = play.until(15).story("w");
  const std::vector<double> speeds = play.speeds_mps("w");
  double sharpest_deg = 0;
  for (std::size_t i = 1; i < speeds.size(); ++i) {
    sharpest_deg = std::max(sharpest_deg, degrees_between(story[i].agent.gaze, story[i - 1].agent.gaze));
    ASSERT_LE(std::abs(speeds[i] - speeds[i - 1]), 12.0 / 60 + 0.001) << "at " << story[i].time_s;
  }
  EXPECT_NEAR(sharpest_deg, 90.0 / 60, 0.001);
  EXPECT_NEAR(play.moves().sharpest_turn_deg_per_s, 90, 0.06);
  EXPECT_EQ(play.moves().sharp_turns, 0U);
}

TEST(PlayMovement, ATurnPastTheLimitIsCounted) {
  play::MovementRecord record;
  record.add_turn({1, 0, 0}, turned({1, 0, 0}, sin_cos_deg(6)), 1.0 / 60, sin_cos_deg(6));
  EXPECT_EQ(record.sharp_turns, 0U);
  record.add_turn({1, 0, 0}, turned({1, 0, 0}, sin_cos_deg(-6.1)), 1.0 / 60, sin_cos_deg(6));
  EXPECT_EQ(record.sharp_turns, 1U);
  EXPECT_NEAR(record.sharpest_turn_deg_per_s, 366, 0.01);
}

// On one polygon a path costs one node. Ten walkers ask at once, and two are served a tick.
TEST(PlayMovement, PathsQueueForPlanningWork) {
  test::Staged play(test::kOpenGround,
                    walkers("route = [[20, 0, 0], [29, 0, 0]], count = 10, step = [0, 0, 1]", "planning_nodes = 2"));
  play.until(0.2);
  EXPECT_EQ(play.moves().longest_wait_ticks, 4U);
  EXPECT_EQ(play.moves().late_paths, 4U);
  for (std::size_t walker = 0; walker < 10; ++walker) {
    const std::vector<double> speeds = play.speeds_mps(fmt::format("w-{}", walker + 1));
    EXPECT_EQ(static_cast<std::size_t>(std::ranges::count(speeds, 0.0)), walker / 2);
  }
}

TEST(PlayMovement, AWalkerKeepsToItsOldWayUntilTheNewOneIsReady) {
  const test::Staged stage(test::kOpenGround, walkers("at = [0, 0, 0]"));
  play::Movement movement(stage.play().state().world(), {.planning_nodes = 1}, 1.0 / 60);
  play::Walker walker{.at = movement.anchors().find({10, 0, 0}, {})};
  const auto walk = [&](int ticks) {
    for (; ticks > 0; --ticks) {
      movement.step(walker);
      movement.begin_tick({});
    }
  };
  movement.send(walker, {30, 0, 0}, 2);
  walk(60);
  for (int ahead = 0; ahead < 10; ++ahead) {
    play::Walker other{.at = walker.at};
    movement.send(other, {30, 0, 0}, 2);
  }
  movement.send(walker, {30, 0, 20}, 2);
  walk(10);
  EXPECT_EQ(walker.at.point.z, 0);
  EXPECT_FLOAT_EQ(walker.speed_mps, 2);
  walk(1);
  EXPECT_NEAR(degrees_between(walker.heading, {1, 0, 0}), 6, 0.001);
  EXPECT_GT(walker.speed_mps, 1);
}

//  W - - D - - G     The door shuts after the way through it was planned.
TEST(PlayMovement, AStuckWalkerPlansAgain) {
  test::Staged play(R"(
    solids = [{ group = "Door", box = [[4.9, 0, -1], [5.1, 3, 1]] }]
    doors = [{ groups = ["Door"], open = true, toggle = [1] }]
    navmesh = [[[-1, 0, -1], [-1, 0, 6], [4, 0, 6], [4, 0, -1]], [[6, 0, -1], [6, 0, 6], [11, 0, 6], [11, 0, -1]],
               [[4, 0, -1], [4, 0, 1], [6, 0, 1], [6, 0, -1]], [[4, 0, 4], [4, 0, 6], [6, 0, 6], [6, 0, 4]]]
  )",
                    walkers("route = [[0, 0, 0], [10, 0, 0]]"));
  play.until(17);
  EXPECT_EQ(play.moves().stuck, 1U);
  EXPECT_TRUE(play.reached_s("w", {6, 0, 4}));
  EXPECT_TRUE(play.reached_s("w", {10, 0, 0}));
}

}  // namespace
}  // namespace sensebench
