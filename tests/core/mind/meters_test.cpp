#include "core/mind/meters.hpp"

#include <vector>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// One observer with the default rule, whose longest range is 50 m, and one target whose chest is level with the eye.
class OneMeter {
 public:
  OneMeter(int hz, float distance_m) : hz_(hz) { target().feet.x = distance_m; }

  Agent& observer() { return frame_.observers[0]; }
  Agent& target() { return frame_.targets[0]; }

  /// Keeps the target in view, and gives the time from now until the meter has this grade.
  double seconds_until(Grade grade) {
    int ticks = 0;
    while (ticks < 10 * hz_ && look({{0, 1, Grade::kSuspicious}}).at(0).grade < grade) ++ticks;
    return static_cast<double>(ticks) / hz_;
  }
  void hide_for(int seconds) {
    for (int tick = 0; tick < seconds * hz_; ++tick) EXPECT_TRUE(look({}).empty());
  }

 private:
  std::vector<Percept> look(const std::vector<Percept>& percepts) {
    frame_.time_s = static_cast<double>(frame_.tick++) / hz_;
    const std::span<const Percept> grades = meters_.follow(frame_, std::vector{0U}, percepts);
    return {grades.begin(), grades.end()};
  }

  int hz_;
  Meters meters_{Rule{}, {.near_fill_s = 1, .far_fill_s = 3, .drain_s = 4, .suspicious_at = 0.25}};
  Frame frame_{.id_limit = 2, .observers = {{.id = 0, .eye = {0, 1.2F, 0}}}, .targets = {{.id = 1}}};
};

TEST(Meters, FillInATimeThatIsLinearInTheDistanceAtAnyTickRate) {
  for (const int hz : {2, 30, 144}) {
    EXPECT_EQ(OneMeter(hz, 0).seconds_until(Grade::kAlert), 1) << hz;
    EXPECT_EQ(OneMeter(hz, 25).seconds_until(Grade::kSuspicious), 0.5) << hz;
    EXPECT_EQ(OneMeter(hz, 25).seconds_until(Grade::kAlert), 2) << hz;
    EXPECT_EQ(OneMeter(hz, 50).seconds_until(Grade::kAlert), 3) << hz;
    EXPECT_EQ(OneMeter(hz, 70).seconds_until(Grade::kAlert), 3) << hz;
  }
}

// A second out of view takes a quarter off, which is 0.5 s of filling at 25 m. It never falls below empty.
TEST(Meters, DrainWhileTheTargetIsUnseen) {
  OneMeter meter(30, 25);
  meter.seconds_until(Grade::kAlert);
  meter.hide_for(1);
  EXPECT_EQ(meter.seconds_until(Grade::kAlert), 0.5);
  meter.hide_for(9);
  EXPECT_EQ(meter.seconds_until(Grade::kAlert), 2);
}

// In the dark the longest range is 0.3 * 50 = 15 m, and 7.5 m is half of it. In full light: 1 + 2 * 7.5 / 50 = 1.3 s.
TEST(Meters, FillMoreSlowlyInTheDark) {
  OneMeter dark(30, 7.5F);
  dark.target().light = 0;
  EXPECT_NEAR(dark.seconds_until(Grade::kAlert), 2, 0.04);
  EXPECT_NEAR(OneMeter(30, 7.5F).seconds_until(Grade::kAlert), 1.3, 0.04);
}

TEST(Meters, StartEmptyWhenEitherIdPassesOn) {
  OneMeter meter(30, 25);
  meter.seconds_until(Grade::kAlert);
  EXPECT_EQ(meter.seconds_until(Grade::kAlert), 0);
  ++meter.target().generation;
  EXPECT_EQ(meter.seconds_until(Grade::kAlert), 2);
  ++meter.observer().generation;
  EXPECT_EQ(meter.seconds_until(Grade::kAlert), 2);
}

}  // namespace
}  // namespace sensebench
