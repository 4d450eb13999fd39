#include "bench/level/ground.hpp"

#include <gtest/gtest.h>

#include "bench/level/generate/level_builder.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/bake.hpp"

namespace sensebench {
namespace {

bool ground_holds(const LevelBuilder& builder, Vec3 point, std::optional<Vec3> start = std::nullopt) {
  const Level level = builder.build();
  const NavMesh mesh = bake_navmesh(level, {}, Workers());
  const RayScene walls(level, groups_that(level, &Group::blocks_walkers));
  const AnchorFinder anchors(mesh, walls);
  const std::vector<PolygonId> ground =
      reachable_ground(level, mesh, walls, start ? std::optional(anchors.find(*start, {}).polygon) : std::nullopt);
  return std::ranges::binary_search(ground, anchors.find(point, {}).polygon);
}

//  ===========
//    |_____|       a roof with eaves, thick or thin
TEST(ReachableGround, IsTheFloorUnderALargerRoofUnlessToldOtherwise) {
  const LevelBuilder thick = LevelBuilder().floor({1, 0, 1}, {9, 0, 9}).box({0, 3, 0}, {10, 3.2F, 10});
  EXPECT_TRUE(ground_holds(thick, {5, 0, 5}));
  EXPECT_FALSE(ground_holds(thick, {5, 3.2F, 5}));
  EXPECT_TRUE(ground_holds(thick, {5, 3.2F, 5}, Vec3{2, 3.2F, 2}));
  EXPECT_TRUE(ground_holds(LevelBuilder().floor({1, 0, 1}, {9, 0, 9}).floor({0, 3, 0}, {10, 3, 10}), {5, 0, 5}));
}

//    #######
//  __#######__     the ground runs on inside a block
TEST(ReachableGround, IsNotTheInsideOfASolid) {
  EXPECT_TRUE(ground_holds(LevelBuilder().floor({0, 0, 0}, {20, 0, 20}).box({2, 0, 2}, {18, 4, 18}), {1, 0, 1}));
}

//  ===============
//  #####|___|#####     a room in a block, with no floor elsewhere; a small one is just a cellar
TEST(ReachableGround, IsNotTheTopOfABlockThatRoomsAreCarvedFrom) {
  EXPECT_TRUE(ground_holds(LevelBuilder().floor({4, 0, 4}, {16, 0, 16}).box({0, 4, 0}, {20, 5, 20}), {9, 0, 9}));
  EXPECT_TRUE(ground_holds(LevelBuilder().floor({8, 0, 8}, {12, 0, 12}).box({0, 4, 0}, {20, 5, 20}), {9, 5, 9}));
}

/// A yard of 10 m by 10 m at y = 0 with a wall in it, on a block that goes down to `base`.
LevelBuilder yard_on_block(float base) {
  return LevelBuilder().box({0, base, 0}, {10, 0, 10}).box({2, 0, 7}, {8, 2, 7.2F});
}

//    _|_
//  ~~###~~     by shape alone this is a house on a field
TEST(ReachableGround, IsNotOnOrUnderALiquidUnlessToldOtherwise) {
  LevelBuilder lake = yard_on_block(-1).group("Slime").floor({-9, -1, -9}, {19, -1, 19});
  EXPECT_TRUE(ground_holds(lake, {5, 0, 5}));
  EXPECT_TRUE(ground_holds(lake, {15, -1, 5}, Vec3{-5, -1, 5}));
  EXPECT_TRUE(
      ground_holds(lake.group("Bed").floor({-9, -4, -9}, {19, -4, 19}).box({12, -4, 2}, {14, -2, 4}), {5, 0, 5}));
  EXPECT_TRUE(ground_holds(yard_on_block(-1).group("Field").floor({-9, -1, -9}, {19, -1, 19}), {15, -1, 5}));
  EXPECT_TRUE(
      ground_holds(LevelBuilder().group("Lake").floor({0, 0, 0}, {9, 0, 9}).box({2, 0, 2}, {4, 1, 4}), {7, 0, 7}));
}

TEST(ReachableGround, IsNotANamelessPlaneUnderOverOrFarBesideTheLevel) {
  for (const Vec3 corner : {Vec3{-9, -4, -9}, Vec3{-9, -5000, -9}, Vec3{-9, 2000, -9}, Vec3{300, 0, 0}})
    EXPECT_TRUE(ground_holds(yard_on_block(-1).floor(corner, corner + Vec3{28, 0, 28}), {5, 0, 5})) << corner.y;
}

//    _|_
//  ~~###~~
//    ###       the block runs on far under the surface
TEST(ReachableGround, IsNotANamelessSeaThatTheLevelRisesFrom) {
  EXPECT_TRUE(ground_holds(yard_on_block(-9).floor({-9, -1, -9}, {19, -1, 19}), {5, 0, 5}));
}

//    _#_
//  __###__     a house that is sunk into the ground, with a box on its roof
TEST(ReachableGround, IsThePlaneThatAHouseIsSunkInto) {
  EXPECT_TRUE(ground_holds(
      LevelBuilder().floor({-9, 0, -9}, {19, 0, 19}).box({0, -1, 0}, {10, 6, 10}).box({3, 6, 3}, {6, 8, 6}),
      {15, 0, 5}));
}

TEST(ReachableGround, IsThePlaneRoundASmallPlinthOrDeck) {
  for (const float base : {-2.0F, -0.2F})
    EXPECT_TRUE(ground_holds(yard_on_block(base).floor({-25, -1, -25}, {35, -1, 35}), {15, -1, 5})) << base;
}

TEST(ReachableGround, IsAPlaneThatIsNamedGroundWhateverRisesFromIt) {
  EXPECT_TRUE(ground_holds(yard_on_block(-9).group("Ground").floor({-9, -1, -9}, {19, -1, 19}), {15, -1, 5}));
}

TEST(ReachableGround, IsNotANamelessSkyBox) {
  EXPECT_TRUE(ground_holds(yard_on_block(-1).box({-9, -20, -9}, {19, 30, 19}), {5, 0, 5}));
  EXPECT_TRUE(ground_holds(yard_on_block(-1).box({19, 30, 19}, {-9, -20, -9}), {5, 0, 5}));  // Facing inward.
}

TEST(ReachableGround, IsEmptyWithoutANavMesh) {
  EXPECT_TRUE(reachable_ground({}, {}, RayScene({}, {}), std::nullopt).empty());
}

}  // namespace
}  // namespace sensebench
