#include "bench/gate/duel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

/// A machine whose speed drifts by 30%, with jitter on every turn and now and then a turn three times as long.
struct SimulatedMachine {
  explicit SimulatedMachine(std::uint64_t seed) : random(seed) {}

  double play(double ms) {
    ms *= (1 + 0.3 * std::sin(now_s * 3)) * (1 + random.between(0.0, jitter));
    if (random.chance(0.03)) ms *= 3;
    now_s += ms / 1000;
    return ms;
  }

  /// `slowdowns` has the new side's for each look.
  DuelResult duel(std::vector<double> slowdowns, const DuelRules& rules = {}, double tick_ms = 0.2) {
    std::size_t look = 0;
    const auto start = [&] {
      const double factor = 1 + slowdowns[std::min(look++, slowdowns.size() - 1)];
      return Duel{[=, this](std::uint32_t ticks) { return play(tick_ms * ticks); },
                  [=, this](std::uint32_t ticks) { return play(tick_ms * ticks * factor); }, 59};
    };
    return fight_duel(start, rules, [this] { return now_s; });
  }

  Random random;
  double jitter = 0.1;
  double now_s = 0;
};

int verdicts_in_100_duels(double slowdown, GateVerdict verdict) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    count += SimulatedMachine(seed).duel({slowdown}, {.seed = seed}).verdict == verdict ? 1 : 0;
  }
  return count;
}

TEST(GateDuel, TellsSlowdownsApartOnANoisyMachine) {
  EXPECT_EQ(verdicts_in_100_duels(0, GateVerdict::kPassed), 100);
  EXPECT_EQ(verdicts_in_100_duels(0.05, GateVerdict::kWorse), 0);
  EXPECT_LE(verdicts_in_100_duels(0.10, GateVerdict::kWorse), 1);
  EXPECT_GE(verdicts_in_100_duels(0.15, GateVerdict::kWorse), 99);
  EXPECT_GE(verdicts_in_100_duels(-0.5, GateVerdict::kBetter), 90);  // The rest stop as soon as they have passed.
}

TEST(GateDuel, OneSlowProcessDoesNotFail) {
  const DuelResult result = SimulatedMachine(1).duel({0.5, 0});
  ASSERT_EQ(result.looks.size(), 2U);
  EXPECT_EQ(result.looks.front().verdict, GateVerdict::kWorse);
  EXPECT_EQ(result.verdict, GateVerdict::kInconclusive);
  EXPECT_THAT(check_of_duel(result, {}).message, HasSubstr("in fresh processes"));
}

TEST(GateDuel, StopsAtTheTimeLimitAndSaysWhatItCouldHaveSeen) {
  SimulatedMachine machine(1);
  machine.jitter = 3;
  const DuelRules rules{.limit_s = 2};
  const DuelResult result = machine.duel({0.1}, rules);
  EXPECT_EQ(result.verdict, GateVerdict::kInconclusive);
  EXPECT_LT(machine.now_s, 2);
  EXPECT_GT(result.looks.front().rounds, 10U);
  EXPECT_THAT(check_of_duel(result, rules).message, HasSubstr("it could have seen a change of +"));

  const DuelResult hurried = machine.duel({1}, rules, 500);
  EXPECT_EQ(hurried.verdict, GateVerdict::kInconclusive);
  EXPECT_THAT(check_of_duel(hurried, rules).message, HasSubstr("too few rounds"));
}

TEST(GateDuel, TurnsComeInSeededBlocksOfAbbaOnTheSameTicks) {
  const auto order_for = [](std::uint64_t seed) {
    std::string order;
    std::array<std::vector<std::uint32_t>, 2> turns;
    const auto side = [&](std::size_t index) {
      return [&, index](std::uint32_t ticks) {
        order += "AB"[index];
        turns.at(index).push_back(ticks);
        return 1.0 * ticks;
      };
    };
    fight_duel([&] { return Duel{side(0), side(1), 59}; }, {.seed = seed}, [] { return 0.0; });
    EXPECT_EQ(turns[0], turns[1]);
    return order.substr(2);  // The first two warm up.
  };
  const std::string order = order_for(1);
  EXPECT_THAT(order, testing::MatchesRegex("(ABBA|BAAB){10}"));
  EXPECT_EQ(order, order_for(1));
  EXPECT_NE(order, order_for(2));
}

TEST(GateDuel, SeesACostThatFallsOnOneTickOfThePass) {
  std::uint32_t tick = 0;
  const auto spiky = [&](std::uint32_t ticks) {
    double ms = 0;
    for (; ticks > 0; --ticks) ms += ++tick % 60 == 0 ? 13 : 1;
    return ms;
  };
  const auto start = [&] { return Duel{[](std::uint32_t ticks) { return 1.0 * ticks; }, spiky, 60}; };
  const DuelResult result = fight_duel(start, {}, [] { return 0.0; });
  EXPECT_EQ(result.verdict, GateVerdict::kWorse);
  EXPECT_NEAR(result.looks.front().change, 0.2, 1e-9);
}

TEST(GateDuel, ASmallerShareOfTheRiskTakesMoreRounds) {
  SimulatedMachine machine(1);
  // Weighing the first rounds has half the risk, and 2 / 2^n is first below 0.00005 at n = 16.
  EXPECT_EQ(machine.duel({-0.9}, {.risk = 0.0001}).looks.front().rounds, 16U);
}

}  // namespace
}  // namespace sensebench
