#include "core/model/target_hints.hpp"

#include <cstddef>
#include <cstdint>
#include <set>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(TargetHints, LiveTargetsHaveRowsOfTheirOwnAndThoseOfTheGoneAreUsedAgain) {
  constexpr AgentId kLive = 100;
  TargetHints hints;
  for (AgentId first = 0; first < 20'000; first += 30) {
    hints.make_room(kLive, first + kLive);
    std::set<std::uint32_t> rows;
    for (AgentId id = first; id < first + kLive; ++id) {
      hints.admit(id);
      rows.insert(hints.row_of(id));
      ASSERT_EQ(hints.target_of(hints.row_of(id)), id);
    }
    ASSERT_EQ(rows.size(), kLive);
    ASSERT_LT(*rows.rbegin(), hints.rows().size());
  }
  EXPECT_LE(hints.rows().size(), std::size_t{3} * kLive);
}

}  // namespace
}  // namespace sensebench
