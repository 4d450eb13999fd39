#include "bench/frames/surroundings.hpp"

#include <gmock/gmock.h>

#include "tests/support/play.hpp"

namespace sensebench {
namespace {

TEST(Surroundings, DoorsKeepTheirTimetables) {
  const test::Playback play(R"(
    level = "none"
    agents = 0
    tick_hz = 10
    solids = [{ group = "A", box = [0, 0, 0, 1, 2, 1] }, { group = "B", box = [3, 0, 0, 4, 2, 1] }]
    doors = [{ groups = "A", open = true, toggle = [2, 1] }, { groups = "B", period = 2 }])");
  int b_open = 0;
  for (const Frame& frame : play.frames) {
    EXPECT_EQ(is_open(frame.open_doors, 0), frame.tick < 10 || frame.tick >= 20) << frame.tick;
    b_open += frame.open_doors.at(1);
  }
  EXPECT_EQ(b_open, 30);
}

//  T(-4)   lamp   |door(2)   T(4)        T(30)
TEST(Surroundings, LightFallsOffAndIsShadowedUntilADoorOpens) {
  const test::Playback play(R"(
    level = "none"
    agents = 0
    tick_hz = 10
    solids = [{ group = "Door", box = [2, 0, -1, 2.1, 3, 1] }]
    doors = [{ groups = "Door", toggle = 1 }]
    light = { ambient = 0.1, points = [{ at = [0, 0.9, 0], range = 10 }] }
    place = [{ role = "target", at = [-4, 0, 0] }, { role = "target", at = [4, 0, 0] }, { role = "target", at = [30, 0, 0] }])");
  EXPECT_FLOAT_EQ(play.frames[0].targets[0].light, 0.7F);
  EXPECT_FLOAT_EQ(play.frames[0].targets[1].light, 0.1F);
  EXPECT_FLOAT_EQ(play.frames[10].targets[1].light, 0.7F);
  EXPECT_FLOAT_EQ(play.frames[10].targets[2].light, 0.1F);
}

}  // namespace
}  // namespace sensebench
