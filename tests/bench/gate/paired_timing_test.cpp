#include "bench/gate/paired_timing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <regex>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

constexpr std::uint32_t kTicksAPass = 60;

/// A tick's true cost, by the look and by the number of ticks played in it.
using TickCost = std::function<double(std::size_t look, std::uint32_t tick)>;

TickCost steady(double ms) {
  return [ms](std::size_t /*look*/, std::uint32_t /*tick*/) { return ms; };
}

TickCost with_stall(double ms, double stall_ms, std::uint32_t period) {
  return [=](std::size_t /*look*/, std::uint32_t tick) { return ms + (tick % period == 40 ? stall_ms : 0); };
}

/// A machine whose speed drifts by 30%, with jitter on every tick and now and then a tick three times as long.
struct SimulatedMachine {
  explicit SimulatedMachine(std::uint64_t seed) : random(seed) {}

  double play(double ms) {
    ms *= (1 + 0.3 * std::sin(now_s * 3)) * (1 + random.between(0.0, jitter));
    if (random.chance(0.03)) ms *= 3;
    now_s += ms / 1000;
    return ms;
  }

  std::vector<GateCheck> compare(const TickCost& baseline, const TickCost& candidate, const TimingRules& rules = {}) {
    std::size_t looks = 0;
    const auto player = [&](const TickCost& cost) {
      return [&, look = looks, tick = 0U]() mutable { return play(cost(look, tick++)); };
    };
    const auto start = [&] {
      TimedPair pair{player(baseline), player(candidate), kTicksAPass};
      ++looks;
      return pair;
    };
    return compare_times(start, rules, [this] { return now_s; });
  }

  Random random;
  double jitter = 0.1;
  double now_s = 0;
};

int verdicts_in_100(const TickCost& baseline, const TickCost& candidate, GateVerdict verdict) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const std::vector<GateCheck> checks = SimulatedMachine(seed).compare(baseline, candidate, {.seed = seed});
    count += std::ranges::max(checks, {}, &GateCheck::verdict).verdict == verdict ? 1 : 0;
  }
  return count;
}

TEST(PairedTiming, TellsSlowdownsApartOnANoisyMachine) {
  EXPECT_EQ(verdicts_in_100(steady(0.2), steady(0.2), GateVerdict::kPassed), 100);
  EXPECT_EQ(verdicts_in_100(steady(0.2), steady(0.21), GateVerdict::kWorse), 0);
  EXPECT_LE(verdicts_in_100(steady(0.2), steady(0.22), GateVerdict::kWorse), 1);
  EXPECT_GE(verdicts_in_100(steady(0.2), steady(0.23), GateVerdict::kWorse), 99);
  EXPECT_GE(verdicts_in_100(steady(0.2), steady(0.1), GateVerdict::kBetter),
            90);  // The rest stop once they have passed.
}

TEST(PairedTiming, OneSlowProcessDoesNotFail) {
  const TickCost slow_at_first = [](std::size_t look, std::uint32_t /*tick*/) { return look == 0 ? 0.3 : 0.2; };
  const GateCheck check = SimulatedMachine(1).compare(steady(0.2), slow_at_first).front();
  EXPECT_EQ(check.verdict, GateVerdict::kInconclusive);
  EXPECT_THAT(check.message, HasSubstr("in fresh processes"));
}

TEST(PairedTiming, StopsAtTheTimeLimitAndSaysWhatItCouldHaveSeen) {
  SimulatedMachine machine(1);
  machine.jitter = 3;
  const GateCheck check = machine.compare(steady(0.2), steady(0.22), {.limit_s = 2}).front();
  EXPECT_EQ(check.verdict, GateVerdict::kInconclusive);
  EXPECT_LT(machine.now_s, 2);
  EXPECT_GT(check.samples, 10U);
  EXPECT_THAT(check.message, HasSubstr("it could have seen a change of +"));
}

TEST(PairedTiming, ASlowdownFarBeyondTheNoiseFailsInOneRound) {
  EXPECT_GE(verdicts_in_100(steady(100), steady(200), GateVerdict::kWorse), 95);
  EXPECT_EQ(verdicts_in_100(steady(100), steady(100), GateVerdict::kWorse), 0);

  SimulatedMachine machine(1);
  EXPECT_EQ(machine.compare(steady(5), steady(600)).front().verdict, GateVerdict::kWorse);
  EXPECT_LT(machine.now_s, 10);  // One pass would take 36 s.
}

TEST(PairedTiming, AnExpensiveTickThatOnlyMovedIsNoSlowdown) {
  const TickCost at_start = [](std::size_t /*look*/, std::uint32_t tick) { return tick % kTicksAPass == 0 ? 900 : 1; };
  EXPECT_EQ(verdicts_in_100(with_stall(1, 899, kTicksAPass), at_start, GateVerdict::kWorse), 0);
}

TEST(PairedTiming, AStallCountsInThePassAndAsTheWorstTick) {
  EXPECT_EQ(verdicts_in_100(steady(5), with_stall(5, 1000, kTicksAPass), GateVerdict::kWorse), 100);

  // It adds 5% to the pass, and makes one tick four times as long.
  const std::vector<GateCheck> checks = SimulatedMachine(1).compare(steady(0.2), with_stall(0.2, 0.6, kTicksAPass));
  EXPECT_NE(checks.at(0).verdict, GateVerdict::kWorse);
  EXPECT_EQ(checks.at(1).figure, "tick_ms_max");
  EXPECT_EQ(checks.at(1).verdict, GateVerdict::kWorse);
}

TEST(PairedTiming, AStallThatMostPassesLackStillCounts) {
  EXPECT_GE(verdicts_in_100(steady(0.2), with_stall(0.2, 20, 3 * kTicksAPass), GateVerdict::kWorse), 95);
}

TEST(PairedTiming, TurnsComeInSeededBlocksOfAbba) {
  const auto order_for = [](std::uint64_t seed) {
    std::string order;
    const auto player = [&](char name) {
      return [&, name] {
        order += name;
        return 5.0;
      };
    };
    compare_times([&] { return TimedPair{player('A'), player('B'), 2}; }, {.seed = seed}, [] { return 0.0; });
    return order;
  };
  EXPECT_TRUE(std::regex_match(order_for(1), std::regex("(ABBA|BAAB){10}")));
  EXPECT_EQ(order_for(1), order_for(1));
  EXPECT_NE(order_for(1), order_for(2));
}

TEST(PairedTiming, ASmallerShareOfTheRiskTakesMoreRounds) {
  // Weighing the first rounds has half the risk, and 2 / 2^n is first below 0.00005 at n = 16.
  EXPECT_EQ(SimulatedMachine(1).compare(steady(0.2), steady(0.02), {.risk = 0.0001}).front().samples, 16U);
}

}  // namespace
}  // namespace sensebench
