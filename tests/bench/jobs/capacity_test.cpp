#include "bench/jobs/capacity.hpp"

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "bench/timing/capacity_search.hpp"
#include "core/sight/strategies.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// Exact sight that is timed at a second for each observer and each target, by way of a negative overhead.
class ASecondALook final : public Strategy {
 public:
  ASecondALook(const World& world, const Workers& workers) : sight_(make_batched(world, workers)) {}

  void begin_tick(const Frame& frame) override { sight_->begin_tick(frame); }
  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    overhead_ms_ -= 1000 * static_cast<double>(due.size() + frame.targets.size());
    return sight_->sense(frame, due, out);
  }
  std::size_t memory_bytes() const override { return 0; }
  double overhead_ms() const override { return overhead_ms_; }

 private:
  std::unique_ptr<Strategy> sight_;
  double overhead_ms_ = 0;
};

Capacity capacity_at_a_second_a_look(const std::string& keys, Findings& findings) {
  SensorSpec sensor{.strategy = "slow"};
  sensor.factory.make = [](const World& world, const Workers& workers) {
    return std::make_unique<ASecondALook>(world, workers);
  };
  const Scenario scenario = test::scenario_from("level = 'field:size=20'\nticks = 20\n" + keys);
  Monitor monitor;
  return find_capacities("case", scenario, std::span(&sensor, 1), 1e6, findings, monitor).at(0);
}

// Beside five targets, ten observers fit in 15.5 s, and eleven do not.
TEST(CapacitySearch, ConfirmsOnAThousandTicksOfAPatrolOrAPlay) {
  for (const std::string play : {"", "play = { game = 'stealth', warm_up = 0 }"}) {
    SCOPED_TRACE(play);
    Findings findings;
    const Capacity found = capacity_at_a_second_a_look("targets = 5\nframe_ms = 15500\n" + play, findings);
    EXPECT_EQ(found.key.agents, 10U);
    EXPECT_EQ(found.limited_by, "frame_ms");
    EXPECT_EQ(found.cost.value().ticks, 1000U);
  }
}

// With its one player, 20 observers fit in 21.5 s. Two more targets, a tenth of the crowd, would leave room for 18.
TEST(CapacitySearch, AddsNoTargetToAScenarioThatPlacesItsOwn) {
  Findings findings;
  const Capacity found = capacity_at_a_second_a_look(
      "agents = 0\nframe_ms = 21500\nplace = [{ kind = 'player', at = [5, 0, 5] }]", findings);
  EXPECT_EQ(found.key.agents, 20U);
  EXPECT_THAT(findings.notes, testing::ElementsAre(testing::HasSubstr("adds no target")));
}

TEST(CapacitySearch, SaysSoWhenNoEpisodeTestedTheWindow) {
  Findings findings;
  const Capacity found = capacity_at_a_second_a_look("targets = 0\nframe_ms = 3500", findings);
  EXPECT_EQ(found.key.agents, 3U);
  EXPECT_EQ(found.limited_by, "frame_ms");
  EXPECT_THAT(findings.inconclusive, testing::ElementsAre(testing::HasSubstr("window was not checked")));
}

TEST(CapacitySearch, TakesTheWindowToHoldByDesignOnlyForExactPromptSensorsAndDelaysThatFit) {
  const auto by_design = [](const std::string& schedule, const std::string& keys = "", const char* sight = "batched") {
    const Scenario scenario = test::scenario_from(keys);
    const Selection flags{.sight = {Spec::parse(sight, "test")}, .schedules = {Spec::parse(schedule, "test")}};
    return holds_window_by_design(choose_sensors(scenario, flags, {}), scenario.reaction);
  };
  for (const char* schedule : {"every-tick", "Deadline", "deadline:lag=0.01"}) EXPECT_TRUE(by_design(schedule));
  for (const char* schedule : {"interval", "ray-budget", "deadline:lag=0.3"}) EXPECT_FALSE(by_design(schedule));
  EXPECT_FALSE(by_design("every-tick", "", "ray-fan"));
  EXPECT_FALSE(by_design("deadline", "[reaction.meter]"));
  EXPECT_TRUE(by_design("every-tick", "[reaction.meter]"));
  EXPECT_FALSE(by_design("every-tick", "reaction = { window = [0.2, 0.29], delay = [0.2, 0.3] }"));
  EXPECT_FALSE(by_design("every-tick", "reaction = { window = [0.25, 0.4], delay = [0.2, 0.3] }"));
}

/// A sensor that costs a microsecond an agent, on a clock that moves a second for each run.
class ModelledSearch : public testing::Test {
 protected:
  LargestCrowd find(double frame_ms, double seconds = 1e6, CrowdBound ceiling = {}) {
    const auto cost = [&](std::uint32_t crowd, TrialLength length) {
      ++now_s_;
      const double ms = crowd * 0.001 * (length == TrialLength::kConfirming ? long_runs_cost_ : 1);
      return FrameCost{.mean = ms, .p99 = ms};
    };
    return find_largest_crowd({cost, judge(), [&] { return now_s_; }}, frame_ms, seconds, ceiling);
  }
  std::function<WindowVerdict(std::uint32_t, TrialLength)> judge() {
    return [this](std::uint32_t crowd, TrialLength length) {
      judged_.emplace_back(crowd, length);
      return window_(crowd);
    };
  }
  /// Within a step of 10% below it.
  static auto just_under(double agents) { return testing::AllOf(testing::Le(agents), testing::Ge(agents / 1.1 - 1)); }

  std::vector<std::pair<std::uint32_t, TrialLength>> judged_;
  double now_s_ = 0;
  double long_runs_cost_ = 1;
  std::function<WindowVerdict(std::uint32_t)> window_ = [](std::uint32_t /*crowd*/) { return WindowVerdict::kHeld; };
};

TEST_F(ModelledSearch, FindsTheBudgetAtAnySizeEvenIfShortRunsMislead) {
  for (const double long_runs_cost : {0.5, 0.8, 1.0, 1.2, 30.0}) {
    long_runs_cost_ = long_runs_cost;
    for (const double agents : {0.5, 1.5, 4.5, 10.5, 99.5, 104.0, 119.0, 1050.0, 57'000.5}) {
      const LargestCrowd found = find(agents * 0.001 * long_runs_cost);
      EXPECT_THAT(found.bound.agents, just_under(agents));
      EXPECT_EQ(found.bound.limited_by, "frame_ms") << agents;
    }
  }
}

// A millisecond for each 1,000 agents, after a fixed cost that may be most of the budget.
TEST_F(ModelledSearch, SpendsOneLongRunIfTheShortOnesTellTrueAndTwoIfNot) {
  for (const double fixed_ms : {0.0, 5.0, 500.0}) {
    for (const auto& [short_runs_cost, most_long_runs] : {std::pair(1.0, 1), {1.02, 2}, {0.98, 2}}) {
      SCOPED_TRACE(testing::Message() << fixed_ms << " ms, " << short_runs_cost);
      int long_runs = 0;
      const auto cost = [&, scale = short_runs_cost](std::uint32_t crowd, TrialLength length) {
        long_runs += length == TrialLength::kConfirming ? 1 : 0;
        const double ms = (fixed_ms + crowd * 0.001) * (length == TrialLength::kScouting ? scale : 1);
        return FrameCost{.mean = ms, .p99 = ms};
      };
      const CrowdBound found = find_largest_crowd({cost, judge(), [] { return 0.0; }}, fixed_ms + 30, 1e6).bound;
      EXPECT_THAT(found.agents, just_under(30'000));
      EXPECT_EQ(found.limited_by, "frame_ms");
      EXPECT_LE(long_runs, most_long_runs);
    }
  }
}

TEST_F(ModelledSearch, SpotChecksTheWindowOnlyAfterItHasHeldInFull) {
  using enum TrialLength;
  using enum WindowVerdict;
  const auto cost = [](std::uint32_t crowd, TrialLength /*length*/) { return FrameCost{.p99 = crowd * 0.001}; };
  const auto search = [&](bool ignores_the_crowd) {
    judged_.clear();
    return find_largest_crowd({cost, judge(), [] { return 0.0; }, 3, ignores_the_crowd}, 30, 1e6).bound;
  };
  window_ = [](std::uint32_t crowd) { return crowd < 200 ? kNoEpisode : kHeld; };
  const std::uint32_t agents = search(true).agents;
  EXPECT_THAT(judged_, testing::ElementsAre(std::pair(100, kConfirming), std::pair(400, kConfirming),
                                            std::pair(agents, kScouting)));
  search(false);
  EXPECT_THAT(judged_, testing::Each(testing::Pair(testing::_, kConfirming)));
  EXPECT_EQ(judged_.back().first, agents);

  window_ = [](std::uint32_t crowd) { return crowd <= 2000 ? kHeld : kBroken; };
  EXPECT_THAT(search(true).agents, just_under(2000));
  EXPECT_EQ(search(true).limited_by, "window");

  window_ = [](std::uint32_t crowd) { return crowd <= 60 ? kHeld : kBroken; };
  EXPECT_THAT(search(true).agents, just_under(60));
  EXPECT_THAT(judged_, testing::Each(testing::Pair(testing::_, kConfirming)));
}

TEST_F(ModelledSearch, LeavesTimeToConfirmALongScenario) {
  for (const double scouts : {3.0, 120.0}) {
    now_s_ = 0;
    const auto cost = [&](std::uint32_t crowd, TrialLength length) {
      now_s_ += crowd * 0.001 * (length == TrialLength::kConfirming ? scouts : 1);
      return FrameCost{.p99 = crowd * 0.001};
    };
    const CrowdBound found = find_largest_crowd({cost, judge(), [&] { return now_s_; }, scouts}, 90, 220).bound;
    EXPECT_EQ(found.limited_by, "search_time");
    EXPECT_LE(now_s_, 220) << scouts;
  }
}

TEST_F(ModelledSearch, GivesALowerBoundWheneverItStopsShort) {
  EXPECT_EQ(find(1000).bound.agents, 100'000U);
  EXPECT_EQ(find(1000).bound.limited_by, "search_limit");
  EXPECT_EQ(find(5, 0).bound.limited_by, "search_time");
  long_runs_cost_ = 1.5;
  for (int seconds = 0; seconds < 40; ++seconds) {
    for (const double agents : {45.0, 570.0, 5000.0}) {
      const CrowdBound found = find(agents * 0.0015, seconds).bound;
      EXPECT_THAT(found.agents, testing::AllOf(testing::Gt(0U), testing::Le(agents)));
      EXPECT_TRUE(is_lower_bound(found.limited_by) || found.agents >= agents / 1.1) << seconds << " s, " << agents;
    }
  }
}

TEST_F(ModelledSearch, BothSensesNeverFitMoreThanEitherAlone) {
  const CrowdBound hearing{2000, kLimitedByFrame};
  for (const CrowdBound sight :
       {CrowdBound{400, kLimitedByTime}, {400, kLimitedByFrame}, {40, kLimitedByWindow}, {0, kLimitedByWindow}}) {
    const CrowdBound both = find(0.57, 1e6, tighter_of(hearing, sight)).bound;
    EXPECT_EQ(both.agents, sight.agents);
    EXPECT_EQ(both.limited_by, sight.limited_by);
  }
  EXPECT_EQ(tighter_of({2000, kLimitedByTime}, hearing).limited_by, "frame_ms");
}

TEST_F(ModelledSearch, ACrowdWithNoEpisodeNeitherBreaksNorHoldsTheWindow) {
  using enum WindowVerdict;
  window_ = [](std::uint32_t crowd) { return crowd < 300 ? kNoEpisode : (crowd <= 700 ? kHeld : kBroken); };
  EXPECT_THAT(find(5).bound.agents, just_under(700));
  EXPECT_EQ(find(5).bound.limited_by, "window");
  EXPECT_FALSE(find(5).window_unchecked);
  EXPECT_THAT(find(0.2005).bound.agents, just_under(200));
  EXPECT_TRUE(find(0.2005).window_unchecked);

  window_ = [](std::uint32_t crowd) { return crowd < 8 ? kNoEpisode : kBroken; };
  EXPECT_EQ(find(5).bound.agents, 0U);
}

}  // namespace
}  // namespace sensebench
