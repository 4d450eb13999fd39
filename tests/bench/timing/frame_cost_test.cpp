#include "bench/timing/frame_cost.hpp"

#include <numeric>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

Timing timing_with(const std::vector<double>& tick_ms, double awareness_ms = 0) {
  return {.repetitions = {{.tick_ms = tick_ms, .awareness_ms = std::vector(tick_ms.size(), awareness_ms)}}};
}

// Each sense has slow ticks of 5 ms, and never on the same tick: the p99 of the sum is 6 ms, not 10.
TEST(FrameCost, SumsTickByTickBeforeThePercentile) {
  std::vector<double> sight(1000, 1);
  std::vector<double> hearing(1000, 1);
  std::fill_n(sight.begin(), 50, 5);
  std::fill_n(hearing.rbegin(), 50, 5);
  const Timing first = timing_with(sight, 0.25);
  const Timing second = timing_with(hearing, 0.25);
  EXPECT_EQ(frame_cost_of(std::array{&first, &second}).p99, 6.5);
}

// Of 1,000 values, the number below the true p99 is 990 give or take 1.96 * sqrt(9.9) = 6.2.
TEST(FrameCost, IsInconclusiveWhereTheIntervalStraddlesTheLimit) {
  std::vector<double> ms(1000);
  std::iota(ms.begin(), ms.end(), 1);
  const Timing timing = timing_with(ms);
  const FrameCost cost = frame_cost_of(std::array{&timing});
  EXPECT_EQ(cost.p99, 990);
  EXPECT_EQ(cost.against(983), FrameVerdict::kBroken);
  EXPECT_EQ(cost.against(985), FrameVerdict::kInconclusive);
  EXPECT_EQ(cost.against(995), FrameVerdict::kInconclusive);
  EXPECT_EQ(cost.against(998), FrameVerdict::kHeld);
}

}  // namespace
}  // namespace sensebench
