#include "bench/timing/statistics.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(Statistics, AQuantileIsTheNearestRank) {
  std::vector<double> values(100);
  for (std::size_t i = 0; i < 100; ++i) values[i] = static_cast<double>(100 - i);
  EXPECT_EQ(quantile_of(values, 0), 1);
  EXPECT_EQ(quantile_of(values, 0.07), 7);
  EXPECT_EQ(quantile_of(values, 0.99), 99);
  EXPECT_EQ(quantile_of(values, 1), 100);
  EXPECT_EQ(quantile_of({3, 1, 2}, 0.5), 2);
  EXPECT_EQ(quantile_of({}, 0.5), 0);
}

TEST(Statistics, TheIntervalFollowsStudentsTable) {
  for (const auto& [count, t] : {std::pair{2U, 12.706}, {10U, 2.262}, {11U, 2.228}, {31U, 2.042}, {121U, 1.980}}) {
    // One value of `count` among zeros has a mean of 1 and a standard error of 1.
    std::vector<double> values(count);
    values[0] = count;
    const Interval interval = interval_of_mean(values);
    EXPECT_NEAR(interval.high, 1 + t, 0.001) << count;
    EXPECT_NEAR(interval.low, 1 - t, 0.001) << count;
  }
  EXPECT_EQ(interval_of_mean(std::vector{5.0}).high, 5);
}

}  // namespace
}  // namespace sensebench
