#include "bench/text/numbers.hpp"

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(ReadableNumbers, AreShortAndNeverRoundToNoneOrAll) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(1234567), "1,234,567");
  EXPECT_EQ(three_digits(0.031234), "0.0312");
  EXPECT_EQ(three_digits(153.4), "153");
  EXPECT_EQ(three_digits(9.994), "9.99");
  EXPECT_EQ(three_digits(9.996), "10.0");
  EXPECT_EQ(percent(0.024), "2.4%");
  EXPECT_EQ(percent(1e-6), "<0.1%");
  EXPECT_EQ(percent(0.99999), ">99.9%");
}

}  // namespace
}  // namespace sensebench
