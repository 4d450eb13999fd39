#include "bench/measure/capacity.hpp"

#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/sight/strategies.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

/// Exact sight that is timed at a second for each observer, by way of a negative overhead.
class ASecondALook final : public Strategy {
 public:
  ASecondALook(const World& world, const Workers& workers) : sight_(make_batched(world, workers)) {}

  void begin_tick(const Frame& frame) override { sight_->begin_tick(frame); }
  Work sense(const Frame& frame, Due due, std::vector<Percept>& out) override {
    overhead_ms_ -= 1000 * static_cast<double>(due.size());
    return sight_->sense(frame, due, out);
  }
  std::size_t memory_bytes() const override { return 0; }
  double overhead_ms() const override { return overhead_ms_; }

 private:
  std::unique_ptr<Strategy> sight_;
  double overhead_ms_ = 0;
};

// Ten observers fit in 10.5 s, and eleven do not.
TEST(CapacitySearch, ConfirmsOnAThousandTicksOfAPatrolOrAPlay) {
  Entrant entrant{.strategy = "slow"};
  entrant.recipe.make = [](const World& world, const Workers& workers) {
    return std::make_unique<ASecondALook>(world, workers);
  };
  for (const std::string play : {"", "play = { game = 'stealth', warm_up = 0 }"}) {
    SCOPED_TRACE(play);
    const Scenario scenario =
        test::scenario_from("level = 'field:size=20'\ntargets = 5\nticks = 20\nframe_ms = 10500\n" + play);
    Findings findings;
    Monitor monitor;
    const Capacity found = find_capacities("case", scenario, std::span(&entrant, 1), 1e6, findings, monitor).at(0);
    EXPECT_EQ(found.key.agents, 10U);
    EXPECT_EQ(found.limited_by, "frame_ms");
    EXPECT_EQ(found.cost.value().ticks, 1000U);
  }
}

}  // namespace
}  // namespace sensebench
