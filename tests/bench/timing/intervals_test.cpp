#include <array>
#include <numeric>
#include <vector>

#include <gmock/gmock.h>

#include "bench/timing/statistics.hpp"

namespace sensebench {
namespace {

TEST(GateInference, StudentsBoundIsThatOfThePrintedTables) {
  EXPECT_NEAR(student_bound(1, 0.05), 12.706, 1e-3);
  EXPECT_NEAR(student_bound(2, 0.05), 4.303, 1e-3);
  EXPECT_NEAR(student_bound(9, 0.01), 3.250, 1e-3);
  EXPECT_NEAR(student_bound(18, 0.001), 3.922, 1e-3);
}

TEST(GateInference, TheMediansIntervalTakesTheRanksOfTheSignTest) {
  const auto ranks = [](std::size_t count, double risk) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1.0);
    const Interval interval = interval_of_median(values, risk).value_or(Interval{});
    return std::array{interval.low, interval.high};
  };
  EXPECT_THAT(ranks(5, 0.05), testing::ElementsAre(0, 0));  // All heads or all tails is 1 in 16.
  EXPECT_THAT(ranks(6, 0.05), testing::ElementsAre(1, 6));
  EXPECT_THAT(ranks(20, 0.05), testing::ElementsAre(6, 15));
  EXPECT_THAT(ranks(100, 0.05), testing::ElementsAre(40, 61));
  EXPECT_THAT(ranks(10000, 0.05), testing::ElementsAre(4902, 5099));
}

TEST(GateInference, ALoneValueGetsAPredictionInterval) {
  // A mean of 12 and a deviation of 2 give 4.303 * 2 * sqrt(1 + 1/3) = 9.937 either way.
  const Interval rise = interval_of_difference(std::array{5.0}, std::array{10.0, 12.0, 14.0}, 0.05);
  EXPECT_NEAR(rise.low, 7 - 9.937, 1e-3);
  EXPECT_NEAR(rise.high, 7 + 9.937, 1e-3);
}

}  // namespace
}  // namespace sensebench
