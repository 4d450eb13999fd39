#include "core/base/branchless.hpp"

#include <gmock/gmock.h>

namespace sensebench {
namespace {

template <typename Test>
std::vector<std::size_t> indices_that(std::size_t first, std::size_t last, const Test& test) {
  std::vector<std::size_t> visited;
  for_each_if(first, last, test, [&](std::size_t index) { visited.push_back(index); });
  return visited;
}

TEST(ForEachIf, VisitsWhatPassesInOrderHoweverLongTheRange) {
  const auto round_hundred = [](std::size_t index) { return index % 100 == 0; };
  EXPECT_THAT(indices_that(100, 700, round_hundred), testing::ElementsAre(100, 200, 300, 400, 500, 600));
  EXPECT_THAT(indices_that(100, 100, round_hundred), testing::IsEmpty());
  EXPECT_THAT(indices_that(5, 1005, [](std::size_t /*index*/) { return true; }), testing::SizeIs(1000));
}

}  // namespace
}  // namespace sensebench
