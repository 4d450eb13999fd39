#include "core/rays/wall_counter.hpp"

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "bench/level/generate/level_builder.hpp"

namespace sensebench {
namespace {

/// Sheets across the X axis, at these places for each group. The last group is door 0.
Level sheets_across_x(const std::vector<std::vector<float>>& groups) {
  LevelBuilder builder;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    builder.group(std::to_string(group));
    for (const float x : groups[group]) builder.quad({x, 0, -1}, {x, 0, 1}, {x, 2, 1}, {x, 2, -1});
  }
  Level level = builder.build();
  level.groups.back().door = 0;
  level.doors = {"door"};
  return level;
}

/// The line meets each sheet on the edge between its two triangles.
float share_along_x(const Level& level, const Walls& walls, float length_m = 10, OpenDoors doors = {}) {
  WallCounter::Scenes scenes;
  const WallCounter counter(level, walls, GroupMask(level.groups.size(), true), scenes);
  return counter.share({{0, 1, 0}, {length_m, 1, 0}}, doors);
}

TEST(WallCounter, AWallTakesInTheHitsWithinHalfAMetreOfItsFirst) {
  const Walls halves{.shares = {0.5F}, .pools = {0}};
  EXPECT_EQ(share_along_x(sheets_across_x({{12}}), halves), 1);
  EXPECT_EQ(share_along_x(sheets_across_x({{2}}), halves), 0.5F);
  EXPECT_EQ(share_along_x(sheets_across_x({{2, 2.3F, 2.6F, 2.9F, 3.2F}}), halves), 0.125F);
  for (const float length_m : {3.0F, 200.0F}) {
    EXPECT_EQ(share_along_x(sheets_across_x({{2, 2.49F}}), halves, length_m), 0.5F);
    EXPECT_EQ(share_along_x(sheets_across_x({{2, 2.51F}}), halves, length_m), 0.25F);
  }
}

TEST(WallCounter, HitsMergeWithinAPoolOrWithinAGroup) {
  const Level level = sheets_across_x({{2, 5, 7}, {2.1F}, {2.2F}});
  EXPECT_EQ(share_along_x(level, {.shares = {0.5F, 0.75F, 0.5F}, .pools = {0, 1, 0}}), 0.125F * 0.75F);
  EXPECT_EQ(share_along_x(level, {.shares = {0.5F, 0.75F, 0.5F}, .pools = {0, 1, 0}, .counts_groups = true}),
            0.25F * 0.75F);
}

TEST(WallCounter, TheLowestSharesCountAndAnOpenDoorIsNoWall) {
  const Level level = sheets_across_x({{2}, {4}, {6}});
  Walls walls{.shares = {0.75F, 0.5F, 0.25F}, .pools = {0, 1, 2}, .most = 2};
  EXPECT_EQ(share_along_x(level, walls), 0.125F);
  EXPECT_EQ(share_along_x(level, walls, 10, std::vector<std::uint8_t>{1}), 0.375F);
  walls.most = 1;
  EXPECT_EQ(share_along_x(level, walls), 0.25F);
}

TEST(WallCounter, AWallThatIsMissedByATwentiethOfAMillimetreIsNotCounted) {
  Level level = sheets_across_x({{2}});
  for (Vec3& vertex : level.vertices) vertex.y += 1.00005F;
  EXPECT_EQ(share_along_x(level, {.shares = {0.5F}, .pools = {0}}), 1);
}

// The sheets are 1.1 cm apart, and it takes 46 gaps to pass 0.5 m. So 7 walls start, at sheets 0, 46, ... 276.
TEST(WallCounter, CountsHundredsOfHits) {
  std::vector<float> places(300);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = 2 + 0.011F * static_cast<float>(i);
  EXPECT_EQ(share_along_x(sheets_across_x({places}), {.shares = {0.5F}, .pools = {0}}), 1.0F / 128);
}

}  // namespace
}  // namespace sensebench
