#include "bench/frames/placed.hpp"

#include <cmath>
#include <vector>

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

TEST(PlacedAgents, AreHeardAsTheyAppearAndThenAtEachInterval) {
  const auto sounding_ticks = [](const std::string& times) {
    const test::Playback play(
        placed_only("ticks = 20\nhearing.interval = 0.5\nplace = [{ role = 'target', at = [4, 0, 0], noise = 12, " +
                    times + " }]"));
    std::vector<std::uint32_t> ticks;
    for (const Frame& frame : play.frames) {
      if (!frame.sounds.empty()) ticks.push_back(frame.tick);
    }
    return ticks;
  };
  using testing::ElementsAre;
  EXPECT_THAT(sounding_ticks("appear = 0"), ElementsAre(0, 5, 10, 15));
  EXPECT_THAT(sounding_ticks("appear = 0.7"), ElementsAre(7, 12, 17));
  EXPECT_THAT(sounding_ticks("appear = 0.66, vanish = 0.75"), ElementsAre(7));
  EXPECT_THAT(sounding_ticks("appear = 1.37, vanish = 1.39"), ElementsAre(14)) << "between two ticks";
}

TEST(PlacedAgents, NeverShareAnIdOnOneTick) {
  const test::Playback play(placed_only(R"(place = [
    { name = "bottle", role = "target", at = [1, 0, 0], noise = 5, appear = 0.11, vanish = 0.12 },
    { name = "bottle", role = "target", at = [2, 0, 0], noise = 5, appear = 0.13, vanish = 0.14 }])"));
  ASSERT_EQ(play.frames[2].targets.size(), 1U);
  EXPECT_THAT(play.frames[2].targets[0].feet, IsPlacedAt(2, 0, 0));
  EXPECT_TRUE(play.frames[3].targets.empty());
}

}  // namespace
}  // namespace sensebench
