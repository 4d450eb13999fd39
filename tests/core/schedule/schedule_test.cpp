#include "core/schedule/schedule.hpp"

#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

using testing::Each;
using testing::ElementsAre;

/// Spends a fixed number of rays on each look.
struct RaySpender final : Strategy {
  std::uint64_t rays = 1;
  Work sense(const Frame& /*frame*/, Due due, std::vector<Percept>& /*out*/) override {
    return {.rays = rays * due.size()};
  }
  std::size_t memory_bytes() const override { return 0; }
};

class Schedules : public testing::Test {
 protected:
  void set_crowd(AgentId count) {
    frame.id_limit = count;
    for (AgentId id = 0; id < count; ++id) frame.observers.push_back({.id = id});
  }
  /// The ids that look on a tick, in order of id.
  std::vector<AgentId> tick(Schedule& schedule, double time_s) {
    frame.time_s = time_s;
    Looks looks;
    schedule.tick(frame, strategy, looks);
    std::vector<AgentId> ids;
    for (const std::uint32_t index : looks.observers) ids.push_back(frame.observers[index].id);
    std::ranges::sort(ids);
    return ids;
  }
  std::vector<std::size_t> counts(Schedule& schedule, int ticks) {
    std::vector<std::size_t> looked;
    looked.reserve(static_cast<std::size_t>(ticks));
    for (int i = 0; i < ticks; ++i) looked.push_back(tick(schedule, i / 60.0).size());
    return looked;
  }

  Frame frame;
  RaySpender strategy;
};

TEST_F(Schedules, IntervalSpreadsEvenlyOrNotAtAll) {
  set_crowd(60);
  EXPECT_THAT(counts(*make_interval(10, true, {}), 600), Each(10));
  EXPECT_THAT(counts(*make_interval(20, false, {}), 7), ElementsAre(60, 0, 0, 60, 0, 0, 60));
  EXPECT_THAT(counts(*make_interval(60, true, {}), 600), Each(60));
  EXPECT_THAT(counts(*make_interval(500, true, {}), 5), Each(60));
}

TEST_F(Schedules, IntervalKeepsItsRateWhenThePeriodIsNoWholeNumberOfTicks) {
  set_crowd(100);
  const auto schedule = make_interval(7, true, {});
  std::vector<int> looks(100);
  for (int i = 0; i < 600; ++i) {
    const std::vector<AgentId> ids = tick(*schedule, i / 60.0);
    EXPECT_NEAR(static_cast<double>(ids.size()), 100 * 7 / 60.0, 2.5);
    for (const AgentId id : ids) ++looks[id];
  }
  EXPECT_THAT(looks, Each(70));
}

// Each look costs 10 rays of a budget of 4 a tick: two looks in every five ticks, in turn.
TEST_F(Schedules, RayBudgetOwesWhatItOverspends) {
  set_crowd(3);
  strategy.rays = 10;
  EXPECT_THAT(counts(*make_ray_budget(4), 10), ElementsAre(1, 0, 1, 0, 0, 1, 0, 1, 0, 0));
  strategy.rays = 0;
  EXPECT_THAT(counts(*make_ray_budget(4), 3), Each(3));
}

TEST_F(Schedules, RayBudgetStarvesNobodyWhileTheCrowdChanges) {
  set_crowd(20);
  const auto schedule = make_ray_budget(2);
  std::map<AgentId, int> last_look;
  for (int i = 0; i < 200; ++i) {
    std::ranges::rotate(frame.observers, frame.observers.begin() + 3);
    for (Agent& observer : frame.observers) observer.generation += observer.id >= 15 ? 1 : 0;
    for (const AgentId id : tick(*schedule, i / 60.0)) last_look[id] = i;
    for (AgentId id = 0; id < 15; ++id) EXPECT_LE(i - last_look[id], 10);
  }
}

TEST_F(Schedules, DeadlineHoldsItsLagOnUnevenFrames) {
  set_crowd(50);
  const auto schedule = make_deadline(0.1, {0.01, 0.04});
  Random random(1);
  std::map<AgentId, double> unseen_since;
  double time_s = 0;
  for (int i = 0; i < 2000; ++i, time_s += random.between(0.01, 0.04)) {
    for (AgentId id = 0; id < 50; ++id) EXPECT_LE(time_s - unseen_since.try_emplace(id, time_s).first->second, 0.1);
    for (const AgentId id : tick(*schedule, time_s)) unseen_since.erase(id);
  }
}

}  // namespace
}  // namespace sensebench
