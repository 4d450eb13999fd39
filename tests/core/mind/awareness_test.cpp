#include "core/mind/awareness.hpp"

#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "core/mind/minds.hpp"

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

// Seen faintly from 1 to 1.5 s, and again from 4 to 10 s: suspicious from 1 to 2.5 s and from 4 s, alert from 9 to 12.5
// s.
TEST(Minds, StatesChangeAtTheSameTimesAtAnyTickRate) {
  const std::vector<std::pair<double, Alertness>> expected{
      {1, kSuspicious}, {2.5, kPatrolling}, {4, kSuspicious}, {9, kAlert}, {12.5, kPatrolling}};
  for (const int hz : {30, 60, 144}) {
    Minds minds(Rule{}, kTimers, 20);
    Frame frame{.id_limit = 2, .observers = {{.id = 0}}, .targets = {{.id = 1, .feet = {45, 0, 0}}}};
    std::vector<std::pair<double, Alertness>> changes;
    for (int tick = 0; tick < 14 * hz; ++tick) {
      const double now = frame.time_s = static_cast<double>(tick) / hz;
      const bool seen = (now >= 1 && now < 1.5) || (now >= 4 && now < 10);
      minds.see(frame, std::vector{0U}, std::vector<Percept>(seen ? 1 : 0, {0, 1, Grade::kSuspicious}));
      const Alertness state = minds.of(frame.observers[0]).state(now, kTimers);
      if (state != (changes.empty() ? kPatrolling : changes.back().second)) changes.emplace_back(now, state);
    }
    ASSERT_EQ(changes.size(), expected.size()) << hz;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      EXPECT_EQ(changes[i].second, expected[i].second);
      EXPECT_NEAR(changes[i].first, expected[i].first, 1.0 / hz) << hz;
    }
  }
}

TEST(Minds, TheNearestOfTheHighestGradeCountsAndAReusedIdStartsBlank) {
  Minds minds(Rule{}, kTimers, 20);
  Frame frame{.id_limit = 4,
              .observers = {{.id = 0}},
              .targets = {{.id = 1, .feet = {1, 0, 0}}, {.id = 2, .feet = {9, 0, 0}}, {.id = 3, .feet = {5, 0, 0}}}};
  minds.hear(frame, std::vector<Percept>{{0, 1, Grade::kSuspicious}, {0, 2, Grade::kAlert}, {0, 3, Grade::kAlert}});
  EXPECT_EQ(minds.of(frame.observers[0]).last_known(0, kTimers), (Vec3{5, 0, 0}));
  ++frame.observers[0].generation;
  EXPECT_EQ(minds.of(frame.observers[0]).state(0, kTimers), kPatrolling);
}

}  // namespace
}  // namespace sensebench
