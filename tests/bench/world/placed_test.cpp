#include "bench/world/placed.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// Ten ticks a second for six seconds, with no crowd and no level but the solids.
std::string placed_only(const std::string& keys) { return "level = 'none'\nagents = 0\ntick_hz = 10\n" + keys; }

MATCHER_P3(IsPlacedAt, x, y, z, "") { return distance(widen(arg), Vec3d{1.0 * x, 1.0 * y, 1.0 * z}) < 1e-5; }

TEST(PlacedAgents, WalkTheirRouteAsALoopAndFaceTheWayTheyGo) {
  const test::Playback play(placed_only("place = [{ route = [[0, 0, 0], [0, 0, 4]], speed = 2 }]"));
  const auto at = [&](std::size_t tick) { return play.frames[tick].observers.at(0); };
  EXPECT_THAT(at(10).feet, IsPlacedAt(0, 0, 2));
  EXPECT_THAT(at(10).gaze, IsPlacedAt(0, 0, 1));
  EXPECT_NEAR(at(24).gaze.z, 0, 1e-5) << "half way through a turn of 1 s";
  EXPECT_THAT(at(35).feet, IsPlacedAt(0, 0, 1));
  EXPECT_THAT(at(35).gaze, IsPlacedAt(0, 0, -1));
  EXPECT_THAT(at(45).feet, IsPlacedAt(0, 0, 1));
  EXPECT_THAT(play.replay()[0].observers[0].gaze, IsPlacedAt(0, 0, 1));
}

TEST(PlacedAgents, SweepFromSideToSideAndKeepTheirPitch) {
  const test::Playback play(placed_only("place = [{ at = [0, 3, 0], gaze = [4, -3, 0], sweep = 60 }]"));
  const double ahead = 0.8 * std::sqrt(0.75);
  EXPECT_THAT(play.frames[0].observers[0].gaze, IsPlacedAt(0.8, -0.6, 0));
  EXPECT_THAT(play.frames[10].observers[0].gaze, IsPlacedAt(ahead, -0.6, 0.4));
  EXPECT_THAT(play.frames[30].observers[0].gaze, IsPlacedAt(ahead, -0.6, -0.4));
}

TEST(PlacedAgents, AppearJumpVanishAndHandOnTheirId) {
  const test::Playback play(placed_only(R"(place = [
    { name = "thief", role = "target", at = [1, 0, 0], appear = 0.3, vanish = 0.9, teleport = { time = 0.7, to = [5, 0, 5] } },
    { name = "thief", role = "target", at = [2, 0, 0], appear = 1 }])"));
  const auto on = [&](std::size_t tick) { return play.frames[tick].targets; };
  EXPECT_TRUE(on(2).empty());
  EXPECT_THAT(on(3).at(0).feet, IsPlacedAt(1, 0, 0));
  EXPECT_THAT(on(6).at(0).feet, IsPlacedAt(1, 0, 0));
  EXPECT_THAT(on(7).at(0).feet, IsPlacedAt(5, 0, 5));
  EXPECT_TRUE(on(9).empty());
  EXPECT_EQ(on(10).at(0).id, on(3)[0].id);
  EXPECT_NE(on(10).at(0).generation, on(3)[0].generation);
  EXPECT_EQ(play.source->name_of(on(3)[0].id), "thief");
}

TEST(PlacedAgents, ACountMakesARowAndACrouchLowersTheEyes) {
  const test::Playback play(
      placed_only("place = [{ name = 'g', at = [0, 0, 0], count = 3, step = [0, 0, 2], height = 0.9 }]"));
  EXPECT_THAT(play.frames[0].observers.at(2).eye, IsPlacedAt(0, 0.8, 4));
  EXPECT_EQ(play.source->name_of(2), "g-3");
}

TEST(Surroundings, DoorsKeepTheirTimetables) {
  const test::Playback play(placed_only(R"(
    solids = [{ group = "A", box = [0, 0, 0, 1, 2, 1] }, { group = "B", box = [3, 0, 0, 4, 2, 1] }]
    doors = [{ groups = "A", open = true, toggle = [2, 1] }, { groups = "B", period = 2 }])"));
  int b_open = 0;
  for (const Frame& frame : play.frames) {
    EXPECT_EQ(is_open(frame.open_doors, 0), frame.tick < 10 || frame.tick >= 20) << frame.tick;
    b_open += frame.open_doors.at(1);
  }
  EXPECT_EQ(b_open, 30);
}

//  T(-4)   lamp   |door(2)   T(4)        T(30)
TEST(Surroundings, LightFallsOffAndIsShadowedUntilADoorOpens) {
  const test::Playback play(placed_only(R"(
    solids = [{ group = "Door", box = [2, 0, -1, 2.1, 3, 1] }]
    doors = [{ groups = "Door", toggle = 1 }]
    light = { ambient = 0.1, points = [{ at = [0, 0.9, 0], range = 10 }] }
    place = [{ role = "target", at = [-4, 0, 0] }, { role = "target", at = [4, 0, 0] }, { role = "target", at = [30, 0, 0] }])"));
  EXPECT_FLOAT_EQ(play.frames[0].targets[0].light, 0.7F);
  EXPECT_FLOAT_EQ(play.frames[0].targets[1].light, 0.1F);
  EXPECT_FLOAT_EQ(play.frames[10].targets[1].light, 0.7F);
  EXPECT_FLOAT_EQ(play.frames[10].targets[2].light, 0.1F);
}

TEST(Surfaces, GlassPassesSightAndACurtainPassesSound) {
  const test::Playback play(placed_only(R"(
    solids = [{ group = "Pane", box = [1, 0, -1, 1.1, 3, 1] }, { group = "Cloth", box = [3, 0, -1, 3.1, 3, 1] }]
    glass = "pa*"
    curtains = ["Cloth", "Clothe"]
    kinds.camera.sight.blocked_by = "Pane")"));
  const auto stops = [](const RayScene& rays, float x) { return rays.blocked({{x - 1, 1, 0}, {x + 1, 1, 0}}, {}); };
  const World& world = *play.world;
  EXPECT_FALSE(stops(world.sight_rays(kGuardKind), 1));
  EXPECT_TRUE(stops(world.sight_rays(kGuardKind), 3));
  EXPECT_TRUE(stops(world.sound_rays(), 1));
  EXPECT_FALSE(stops(world.sound_rays(), 3));
  EXPECT_TRUE(stops(world.sight_rays(2), 1));
  EXPECT_FALSE(stops(world.sight_rays(2), 3));
  EXPECT_THAT(play.warnings.messages,
              testing::ElementsAre("curtains: 'Clothe' fits no group of the level; did you mean 'Cloth'?"));
}

TEST(Stage, AGeneratedLevelGrowsWithTheCrowdUnlessItsSizeIsFixed) {
  test::WarningList warnings;
  const auto width_m = [&](const char* toml, std::uint32_t agents) {
    return load_level(test::scenario_from(toml).level, agents, warnings).level.bounds().size().x;
  };
  EXPECT_NEAR(width_m("", 400), 80, 1);
  EXPECT_NEAR(width_m("level = 'town:size=50'\nexclude = 'Tree*'", 400), 50, 1);
  EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::StartsWith("exclude: no pattern fits")));
}

}  // namespace
}  // namespace sensebench
