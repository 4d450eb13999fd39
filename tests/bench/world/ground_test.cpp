#include "bench/world/ground.hpp"

#include <gtest/gtest.h>

#include "bench/world/level_builder.hpp"
#include "core/space/anchors.hpp"
#include "core/space/navmesh_bake.hpp"

namespace sensebench {
namespace {

bool ground_holds(const LevelBuilder& builder, Vec3 point, std::optional<Vec3> start = std::nullopt) {
  const Level level = builder.build();
  const NavMesh mesh = bake_navmesh(level, {}, Workers());
  const RayScene walls(level, blockers_of(level, &Group::blocks_walkers));
  const AnchorFinder anchors(mesh, walls);
  const std::vector<PolygonId> ground =
      reachable_ground(mesh, walls, start ? std::optional(anchors.find(*start, {}).polygon) : std::nullopt);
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

TEST(ReachableGround, IsEmptyWithoutANavMesh) {
  EXPECT_TRUE(reachable_ground({}, RayScene({}, {}), std::nullopt).empty());
}

}  // namespace
}  // namespace sensebench
