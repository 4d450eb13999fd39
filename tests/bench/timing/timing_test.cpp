#include "bench/timing/timing.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// Casts as many rays as the tick's number.
class RayATick final : public Strategy {
 public:
  Work sense(const Frame& frame, Due /*due*/, std::vector<Percept>& /*out*/) override { return {.rays = frame.tick}; }
  std::size_t memory_bytes() const override { return 42; }
};

TEST(TickTiming, PlaysEveryTickOnceAndLeavesTheColdOneOut) {
  const test::Playback play("level = 'none'\nagents = 0\nticks = 5\nplace = [{ at = [0, 0, 0] }]");
  SensorSpec sensor;
  sensor.factory.make = [](const World& /*world*/, const Workers& /*workers*/) { return std::make_unique<RayATick>(); };
  const Repetition pass =
      time_sensor_pass(sensor, *play.world, *play.source, play.scenario, 1, [](const Looks& /*looks*/) {});
  EXPECT_EQ(pass.tick_ms.size(), 4U);
  EXPECT_EQ(pass.work.rays, 1U + 2 + 3 + 4);
  EXPECT_EQ(pass.worst_work.rays, 4U);
  EXPECT_EQ(pass.memory_bytes, 42U);
}

TEST(TickTiming, TheIntervalGoesByRepetitionsAndOneBadPassDoesNotSetTheP99) {
  const TickTimes ms =
      summarise(std::vector<Repetition>{{.tick_ms = {9, 11}}, {.tick_ms = {10, 12}}, {.tick_ms = {4, 20}}});
  EXPECT_DOUBLE_EQ(ms.mean, 11);
  const double t = 0.95 * std::sqrt(2 / (1 - 0.95 * 0.95));  // Student's, in closed form for two degrees of freedom.
  EXPECT_NEAR(ms.interval.high, 11 + t / std::sqrt(3), 1e-9);
  EXPECT_EQ(ms.median, 10);
  EXPECT_EQ(ms.p99, 12);
  EXPECT_EQ(ms.max, 20);
}

TEST(TickTiming, TheHashIgnoresOrderAndNothingElse) {
  const auto hash = [](std::uint32_t tick, const std::vector<Percept>& all) { return hash_percepts(0, tick, all); };
  const Percept a{1, 2, Grade::kAlert};
  const Percept b{3, 4, Grade::kAlert};
  EXPECT_EQ(hash(0, {a, b}), hash(0, {b, a}));
  EXPECT_NE(hash(0, {a}), hash(1, {a}));
  EXPECT_NE(hash(0, {a}), hash(0, {{2, 1, Grade::kAlert}}));
  EXPECT_NE(hash(0, {a}), hash(0, {{1, 2, Grade::kSuspicious}}));
  EXPECT_NE(hash(0, {a}), hash(0, {a, b, b}));
}

}  // namespace
}  // namespace sensebench
