#include "core/navmesh/anchors.hpp"

#include <gtest/gtest.h>

#include "bench/level/generate/level_builder.hpp"
#include "core/navmesh/build.hpp"

namespace sensebench {
namespace {

std::optional<Vec3> anchored_point(const LevelBuilder& floors, const LevelBuilder& walls, Vec3 feet) {
  const NavMesh mesh = navmesh_from_mesh(floors.build());
  const Level level = walls.build();
  const RayScene scene(level, groups_that(level, &Group::blocks_walkers));
  const Anchor anchor = AnchorFinder(mesh, scene).find(feet, {});
  return anchor.valid() ? std::optional(anchor.point) : std::nullopt;
}

TEST(Anchors, FeetOverAPolygonKeepTheirPlace) {
  const LevelBuilder floor = LevelBuilder().floor({0, 0, 0}, {4, 0, 4});
  for (const LevelBuilder& walls : {floor, LevelBuilder()}) {
    for (const Vec3 feet : {Vec3{1.1F, 0, 2.3F}, {1, -0.05F, 2}, {1, 1.5F, 2}, {2, 0, 2}, {4, 0, 1}, {4, 0, 4}}) {
      EXPECT_EQ(anchored_point(floor, walls, feet), in_plan(feet));
    }
    EXPECT_EQ(anchored_point(floor, walls, {5.9F, 0, 1}), (Vec3{4, 0, 1}));
    EXPECT_FALSE(anchored_point(floor, walls, {6.1F, 0, 1}));
    EXPECT_FALSE(anchored_point(floor, walls, {1, 2.1F, 1}));
  }
}

//  ____   o|_____      the nearer navmesh is behind a wall with no thickness
TEST(Anchors, StayOnTheirSideOfAThinWall) {
  const LevelBuilder floors = LevelBuilder().floor({0, 0, 0}, {4, 0, 4}).floor({5, 0, 0}, {9, 0, 4});
  const LevelBuilder wall = LevelBuilder().quad({5, 0, 0}, {5, 0, 4}, {5, 3, 4}, {5, 3, 0});
  EXPECT_EQ(anchored_point(floors, wall, {4.9995F, 0, 2}), (Vec3{4, 0, 2}));
}

//         -------      the floor above is nearer than the navmesh of the floor below
//  ____      o
TEST(Anchors, StayUnderALowCeiling) {
  for (const float height : {0.3F, 1.0F}) {
    const LevelBuilder floors = LevelBuilder().floor({0, 0, 0}, {4, 0, 4}).floor({5, height, 0}, {9, height, 4});
    EXPECT_EQ(anchored_point(floors, floors, {5.5F, 0, 2}), (Vec3{4, 0, 2}));
  }
}

TEST(Anchors, FeetOnAWallsFaceStillFindTheFloor) {
  const LevelBuilder floor = LevelBuilder().floor({0, 0, 0}, {4, 0, 4});
  EXPECT_EQ(anchored_point(floor, LevelBuilder().box({4.5F, 0, 0}, {5, 3, 4}), {4.5F, 0, 2}), (Vec3{4, 0, 2}));
}

//           ----          a roof
//  =====                  a deck
//  _____________......    the floor, and bare ground from x = 8
TEST(Anchors, BelowAPointIsTheFirstFloorHoweverFar) {
  const LevelBuilder floors = LevelBuilder().floor({0, 0, 0}, {8, 0, 4}).floor({0, 3, 0}, {3, 3, 4});
  const NavMesh mesh = navmesh_from_mesh(floors.build());
  const Level level = LevelBuilder(floors).floor({8, 0, 0}, {20, 0, 4}).floor({6, 5, 0}, {8, 5, 4}).build();
  const RayScene scene(level, groups_that(level, &Group::blocks_walkers));
  const AnchorFinder anchors(mesh, scene);
  EXPECT_EQ(anchors.below({1, 50, 2}, {}).point, (Vec3{1, 3, 2}));
  EXPECT_EQ(anchors.below({1, 2.5F, 2}, {}).point, (Vec3{1, 0, 2}));
  EXPECT_EQ(anchors.below({1, 3, 2}, {}).point, (Vec3{1, 3, 2}));
  EXPECT_EQ(anchors.below({5, 50, 2}, {}).point, (Vec3{5, 0, 2}));
  EXPECT_EQ(anchors.below({9, 50, 2}, {}).point, (Vec3{8, 0, 2}));
  EXPECT_FALSE(anchors.below({11, 50, 2}, {}).valid());
  EXPECT_FALSE(anchors.below({7, 50, 2}, {}).valid());
}

}  // namespace
}  // namespace sensebench
