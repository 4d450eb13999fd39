#include "core/rays/hit_chance.hpp"

#include <initializer_list>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

Level level_with_floors_at(std::initializer_list<float> heights_m) {
  Level level;
  for (const float y : heights_m) {
    const auto first = static_cast<std::uint32_t>(level.vertices.size());
    level.vertices.insert(level.vertices.end(), {{0, y, 0}, {0, y, 10}, {10, y, 0}});
    level.triangles.push_back({{first, first + 1, first + 2}});
  }
  return level;
}

/// Two metres wide and one high.
Box3 panel_from(float y) { return {{0, y, 0}, {2, y + 1, 0}}; }

TEST(HitChance, IsHighestAtChestAndEyeHeightOverEachFloor) {
  const HitChance chance(level_with_floors_at({-7, 3}));
  EXPECT_FLOAT_EQ(chance.of(panel_from(-6)), chance.of(panel_from(4)));
  EXPECT_GT(chance.of(panel_from(4)), 2 * chance.of(panel_from(3)));
  for (const float y : {-50.0F, -7.0F, -5.0F, 3.0F, 50.0F}) EXPECT_FLOAT_EQ(chance.of(panel_from(y)), 2) << y;
}

TEST(HitChance, GoesByAreaAloneWhereThereIsNoFloorNearby) {
  EXPECT_FLOAT_EQ(HitChance(Level{}).of(panel_from(1)), 2);
  EXPECT_FLOAT_EQ(HitChance(level_with_floors_at({0, 1e9F})).of(panel_from(10)), 2);
}

}  // namespace
}  // namespace sensebench
