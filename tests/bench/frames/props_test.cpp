#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// Two ticks a second, for six seconds.
test::Playback slow_playback(const std::string& keys) {
  return test::Playback("level = 'none'\nagents = 0\ntick_hz = 2\nticks = 12\n" + keys);
}

TEST(Itineraries, AnAgentWaitsAtEachPointAndStartsByWaiting) {
  const test::Playback play = slow_playback("place = [{ route = [[0, 0, 0], [0, 0, 2]], speed = 2, wait = [1, 2] }]");
  std::vector<float> along;
  for (const Frame& frame : play.frames) along.push_back(frame.observers.at(0).feet.z);
  EXPECT_THAT(along, testing::ElementsAre(0, 0, 0, 1, 2, 2, 2, 2, 2, 1, 0, 0));
  // While it waits it faces the way that it came.
  EXPECT_EQ(play.frames[6].observers[0].gaze, (Vec3{0, 0, 1}));
}

TEST(Itineraries, AStanceLowersTheBodyAndTheEyeFromItsTime) {
  const test::Playback play = slow_playback(
      "place = [{ at = [0, 0, 0], stance = [{ time = 2, height = 1.8 }, { time = 0.7, height = 0.9 }] }]");
  for (const Frame& frame : play.frames) {
    const bool crouches = frame.tick == 2 || frame.tick == 3;
    EXPECT_FLOAT_EQ(frame.observers.at(0).height_m, crouches ? 0.9F : 1.8F) << frame.tick;
    EXPECT_FLOAT_EQ(frame.observers.at(0).eye.y, crouches ? 0.8F : 1.6F) << frame.tick;
  }
}

TEST(Itineraries, ABlockerMovesAndTurnsFromWhenItAppears) {
  const test::Playback play = slow_playback(R"(
    place = [{ at = [0, 0, 0] }]
    [[blockers]]
    name = "van"
    box = [4, 2, 2]
    route = [[0, 1, 0], [9, 1, 0]]
    speed = 2
    yaw = 20
    turn = 40
    appear = 1
    vanish = 3
    count = 2
    step = [0, 0, 5])");
  for (const Frame& frame : play.frames) ASSERT_EQ(frame.blockers.size(), frame.tick >= 2 && frame.tick < 6 ? 2U : 0U);
  const Blocker& second = play.frames[4].blockers[1];
  EXPECT_EQ(play.source->name_of(second.id), "van-2");
  EXPECT_EQ(second.centre, (Vec3{2, 1, 5}));
  // 60 degrees about +Y.
  EXPECT_NEAR(widen(second.rotation.axis.y), 0.5, 1e-6);
  EXPECT_NEAR(widen(second.rotation.w), 0.866025, 1e-6);
}

TEST(Itineraries, ASoundIsMadeOnceOnTheFirstTickAtOrAfterItsTime) {
  const test::Playback play = slow_playback(R"(
    hearing.interval = 4
    place = [{ name = "caller", at = [0, 0, 0], noise = 8 }, { route = [[0, 0, 0], [5, 0, 0]] }]
    sounds = [{ name = "bottle", at = [1, 0, 0], range = 5, times = [2.1, 0, 2.2, 1] },
              { at = [2, 0, 0], range = 5, every = 1.75 }])");
  std::map<std::string, std::vector<std::size_t>> ticks;
  for (const Frame& frame : play.frames) {
    EXPECT_THAT(frame.targets, testing::IsEmpty());
    for (const Sound& sound : frame.sounds)
      ticks[play.source->name_of(frame.source_of(sound).id)].push_back(frame.tick);
  }
  const decltype(ticks) expected{{"bottle", {0, 2, 5}}, {"sound-2", {0, 4, 7, 11}}, {"caller", {0, 8}}};
  EXPECT_EQ(ticks, expected);
}

}  // namespace
}  // namespace sensebench
