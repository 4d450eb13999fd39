#include "core/mind/awareness.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

using enum Alertness;
constexpr AwarenessRule kTimers;

TEST(Awareness, SuspicionFadesAfterOneSecondAndAlertAfterTwoAndAHalf) {
  Awareness mind;
  EXPECT_EQ(mind.state(0, kTimers), kPatrolling);
  mind.hear({Grade::kSuspicious, {1, 0, 0}}, 10, kTimers);
  EXPECT_EQ(mind.state(11, kTimers), kSuspicious);
  EXPECT_EQ(mind.state(11.01, kTimers), kPatrolling);
  EXPECT_EQ(mind.state(100, kTimers), kPatrolling);
  mind.hear({Grade::kAlert, {2, 0, 0}}, 20, kTimers);
  EXPECT_EQ(mind.state(22.5, kTimers), kAlert);
  EXPECT_EQ(mind.last_known(22.5, kTimers), (Vec3{2, 0, 0}));
  EXPECT_EQ(mind.state(22.51, kTimers), kPatrolling);
  EXPECT_FALSE(mind.last_known(22.51, kTimers));
}

TEST(Awareness, OnlyUnbrokenSuspicionEscalates) {
  Awareness steady;
  Awareness broken;
  for (int second = 0; second <= 5; ++second) {
    EXPECT_NE(steady.state(second - 0.01, kTimers), kAlert);
    steady.hear({Grade::kSuspicious}, second, kTimers);
    if (second != 2) broken.hear({Grade::kSuspicious}, second, kTimers);
  }
  EXPECT_EQ(steady.state(5, kTimers), kAlert);
  EXPECT_EQ(broken.state(5, kTimers), kSuspicious);
}

TEST(Awareness, SightHoldsBetweenLooksAndTheHigherSenseWins) {
  Awareness mind;
  mind.see({Grade::kSuspicious}, 0, 0, kTimers);
  mind.hear({Grade::kAlert}, 0, kTimers);
  EXPECT_EQ(mind.state(Sense::kSight, 2, kTimers), kSuspicious);
  EXPECT_EQ(mind.state(2, kTimers), kAlert);
  mind.see({}, 3, 2.9, kTimers);
  EXPECT_EQ(mind.state(3.9, kTimers), kSuspicious);
  EXPECT_EQ(mind.state(3.91, kTimers), kPatrolling);
}

TEST(Awareness, EachRiseIsActedOnAfterItsDelay) {
  Awareness mind;
  mind.see({Grade::kSuspicious, {}, 0.25}, 1, 1, kTimers);
  EXPECT_EQ(mind.acting(1.24, kTimers), kPatrolling);
  EXPECT_EQ(mind.acting(1.25, kTimers), kSuspicious);
  mind.see({Grade::kAlert, {}, 0.2}, 2, 1.9, kTimers);
  EXPECT_EQ(mind.acting(2.19, kTimers), kSuspicious);
  EXPECT_EQ(mind.acting(2.2, kTimers), kAlert);
}

TEST(Awareness, TheDelayFollowsItsFormula) {
  for (std::size_t targets = 1; targets <= 20; ++targets) {
    const double choice = std::min(1.0, std::log2(static_cast<double>(targets)) / 3);
    EXPECT_NEAR(kTimers.delay_s(10, 50, targets), 0.2 + 0.1 * (0.2 + choice) / 2, 1e-12);
  }
}

}  // namespace
}  // namespace sensebench
