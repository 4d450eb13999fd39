#include "core/mind/minds.hpp"

#include <utility>
#include <vector>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

// Seen faintly from 1 to 1.5 s, and again from 4 to 10 s. So it is suspicious from 1 to 2.5 s and from 4 s, and alert
// from 9 to 12.5 s.
TEST(Minds, StatesChangeAtTheSameTimesAtAnyTickRate) {
  using enum Alertness;
  const std::vector<std::pair<double, Alertness>> expected{
      {1, kSuspicious}, {2.5, kPatrolling}, {4, kSuspicious}, {9, kAlert}, {12.5, kPatrolling}};
  for (const int hz : {30, 60, 144}) {
    Minds minds(Rule{}, AwarenessRule{}, 20);
    Frame frame{.id_limit = 2, .observers = {{.id = 0}}, .targets = {{.id = 1, .feet = {45, 0, 0}}}};
    std::vector<std::pair<double, Alertness>> changes;
    for (int tick = 0; tick < 14 * hz; ++tick) {
      const double now = frame.time_s = static_cast<double>(tick) / hz;
      const bool seen = (now >= 1 && now < 1.5) || (now >= 4 && now < 10);
      minds.see(frame, std::vector{0U}, std::vector<Percept>(seen ? 1 : 0, {0, 1, Grade::kSuspicious}));
      const Alertness state = minds.of(frame.observers[0]).state(now, minds.timers());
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
  Minds minds(Rule{}, AwarenessRule{}, 20);
  Frame frame{.id_limit = 4,
              .observers = {{.id = 0}},
              .targets = {{.id = 1, .feet = {1, 0, 0}}, {.id = 2, .feet = {9, 0, 0}}, {.id = 3, .feet = {5, 0, 0}}}};
  minds.hear(frame, std::vector<Percept>{{0, 1, Grade::kSuspicious}, {0, 2, Grade::kAlert}, {0, 3, Grade::kAlert}});
  EXPECT_EQ(minds.of(frame.observers[0]).last_known(0, minds.timers()), (Vec3{5, 0, 0}));
  ++frame.observers[0].generation;
  EXPECT_EQ(minds.of(frame.observers[0]).state(0, minds.timers()), Alertness::kPatrolling);
}

// A sound from 10 m of the loudest 20 m, and no other: the delay is 0.2 + 0.1 * (0.5 + 0) / 2 = 0.225 s.
TEST(Minds, AKindWithNoZonesStillHears) {
  Rule rule;
  rule.kinds[0].sight.zones = std::vector<Zone>();
  Minds minds(rule, AwarenessRule{}, 20);
  const Frame frame{.id_limit = 2, .observers = {{.id = 0}}, .targets = {{.id = 1, .feet = {10, 0, 0}}}};
  minds.hear(frame, std::vector<Percept>{{0, 1, Grade::kAlert}});
  EXPECT_EQ(minds.of(frame.observers[0]).acting(0.224, minds.timers()), Alertness::kPatrolling);
  EXPECT_EQ(minds.of(frame.observers[0]).acting(0.225, minds.timers()), Alertness::kAlert);
}

// At 25 m of 50 the meter fills in (1 + 3) / 2 = 2 s, so it passes 0.25 at 0.5 s. It looks once, and holds that look.
// The meter takes the place of the zone's grade and of the designed delay.
TEST(Minds, AMeterSetsWhenAnObserverActs) {
  const AwarenessRule timers{.meter = MeterRule{.near_fill_s = 1, .far_fill_s = 3, .suspicious_at = 0.25}};
  Minds minds(Rule{}, timers, 20);
  Frame frame{.id_limit = 2, .observers = {{.id = 0, .eye = {0, 1.2F, 0}}}, .targets = {{.id = 1, .feet = {25, 0, 0}}}};
  minds.see(frame, std::vector{0U}, std::vector<Percept>{{0, 1, Grade::kAlert}});
  for (int tick = 1; tick < 20; ++tick) {
    frame.time_s = tick / 8.0;
    minds.see(frame, {}, {});
    const Alertness expected =
        tick < 4 ? Alertness::kPatrolling : (tick < 16 ? Alertness::kSuspicious : Alertness::kAlert);
    EXPECT_EQ(minds.of(frame.observers[0]).acting(frame.time_s, timers), expected) << tick;
  }
}

}  // namespace
}  // namespace sensebench
