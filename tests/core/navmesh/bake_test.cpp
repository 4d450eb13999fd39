#include "core/navmesh/bake.hpp"

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/generate/levels.hpp"
#include "bench/level/import/level_reader.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/detour.hpp"
#include "core/navmesh/query.hpp"
#include "tests/support/files.hpp"
#include "tests/support/navmesh_checks.hpp"

namespace sensebench {
namespace {

class BakedLevel {
 public:
  explicit BakedLevel(const Level& level)
      : mesh(bake_navmesh(level, {}, Workers())), walls_(level, groups_that(level, &Group::blocks_walkers)) {
    EXPECT_EQ(test::broken_invariant(mesh), "");
  }
  Anchor anchor(Vec3 feet) const { return AnchorFinder(mesh, walls_).find(feet, {}); }
  bool connects(Vec3 from, Vec3 to, OpenDoors doors = {}) const {
    EXPECT_TRUE(anchor(from).valid() && anchor(to).valid());
    DetourMesh detour(mesh);
    detour.set_doors(doors);
    return DetourQuery(detour).walk(anchor(from), anchor(to)).status == DetourWalk::Status::kWhole;
  }

  NavMesh mesh;

 private:
  RayScene walls_;
};

//  a   |   b      a wall at x = 0 with a doorway of 1.2 m, and a door in it
//      :
//      |
TEST(NavMeshBake, DoorwaysConnectAndDoorsShutAtAnyAngle) {
  for (int degrees = 0; degrees < 180; degrees += 15) {
    SCOPED_TRACE(degrees);
    const float angle = static_cast<float>(degrees) * std::numbers::pi_v<float> / 180;
    const Vec3 shift = degrees % 2 == 0 ? Vec3{} : Vec3{5000, 100, -5000};
    const auto placed = [&](Vec3 p) {
      return shift +
             Vec3{p.x * std::cos(angle) - p.z * std::sin(angle), p.y, p.x * std::sin(angle) + p.z * std::cos(angle)};
    };
    LevelBuilder builder;
    builder.floor({-3, 0, -3}, {3, 0, 3}).box({-0.1F, 0, -3}, {0.1F, 3, -0.6F}).box({-0.1F, 0, 0.6F}, {0.1F, 3, 3});
    Level level = builder.group("Door").box({-0.02F, 0, -0.6F}, {0.02F, 2, 0.6F}).build();
    level.groups.back().door = 0;
    level.doors = {"Door"};
    for (Vec3& vertex : level.vertices) vertex = placed(vertex);
    const BakedLevel baked(level);
    EXPECT_TRUE(baked.connects(placed({-2, 0, 2}), placed({2, 0, 2}), std::array<std::uint8_t, 1>{1}));
    EXPECT_FALSE(baked.connects(placed({-2, 0, 2}), placed({2, 0, 2})));
  }
}

//        __----     stairs across the tile border at x = 38.4, up to a floor that crosses it too
//  ___--______
TEST(NavMeshBake, StairsAloneJoinStoreysAcrossATileBorder) {
  LevelBuilder builder;
  builder.floor({0, 0, 0}, {46, 0, 8}).floor({30, 3, 2}, {46, 3, 8});
  const BakedLevel without(builder.build());
  EXPECT_TRUE(without.connects({32, 3, 5}, {44, 3, 5}));
  EXPECT_TRUE(without.connects({32, 0, 5}, {44, 0, 5}));
  EXPECT_FALSE(without.connects({32, 0, 5}, {44, 3, 5}));

  for (int step = 0; step < 15; ++step) {
    const float x = 36 + 0.25F * static_cast<float>(step);
    builder.box({x, 0, 0}, {step == 14 ? 42 : x + 0.25F, 0.2F * static_cast<float>(step + 1), 2});
  }
  EXPECT_TRUE(BakedLevel(builder.build()).connects({32, 0, 5}, {44, 3, 5}));
}

//        __---
//  ___---          steps of 0.25 m, which taller voxels would round past the highest climb
TEST(NavMeshBake, AFarPlaneLeavesStairsWhole) {
  for (const Vec3 far : {Vec3{0, -5000, 0}, Vec3{0, 5000, 0}, Vec3{60'000, 0, -60'000}}) {
    LevelBuilder builder;
    builder.floor({0, 0, 0}, {6, 0, 6}).floor({9.2F, 2, 0}, {15, 2, 6}).floor(far, far + Vec3{16, 0, 7});
    for (int step = 0; step < 8; ++step) {
      const auto done = static_cast<float>(step);
      builder.box({6 + 0.4F * done, -0.2F, 0}, {6.4F + 0.4F * done, 0.25F * (done + 1), 6});
    }
    const BakedLevel baked(builder.build());
    EXPECT_TRUE(baked.connects({2, 0, 1}, {13, 2, 1}));
    EXPECT_TRUE(baked.anchor(far + Vec3{3, 0, 3}).valid());
  }
}

TEST(NavMeshBake, EveryStoreyOfATowerHasItsFloor) {
  LevelBuilder builder;
  for (int storey = 0; storey < 66; ++storey) builder.floor({0, 3 * static_cast<float>(storey), 0}, {3, 0, 3});
  EXPECT_EQ(find_islands(BakedLevel(builder.build()).mesh).area_m2.size(), 66);
}

//  /
//  /     ramps over one another, with no height that is free of them
TEST(NavMeshBake, RefusesJoinedStoreysPastRecastsLimits) {
  const auto error_with = [](int flights, float rise_m) {
    LevelBuilder builder;
    for (int flight = 0; flight < flights; ++flight) {
      const float low = rise_m * static_cast<float>(flight);
      builder.quad({0, low, 0}, {0, low, 3}, {9, low + rise_m, 3}, {9, low + rise_m, 0});
    }
    return test::error_of([&] { bake_navmesh(builder.build(), {}, Workers()); });
  };
  EXPECT_THAT(error_with(70, 3), testing::HasSubstr("from y = 0 to 210: over 63 joined storeys"));
  EXPECT_THAT(error_with(60, 8), testing::HasSubstr("raise bake.cell_height"));
}

//  ____~~~~     water that is flush with its shore, across a tile border
TEST(NavMeshBake, NobodyWalksOutOntoWater) {
  const auto joins = [](const char* name) {
    return BakedLevel(LevelBuilder().floor({0, 0, 0}, {6, 0, 45}).group(name).floor({6, 0, 0}, {12, 0, 45}).build())
        .connects({3, 0, 3}, {9, 0, 3});
  };
  for (const char* name : {"Lawn", "Bridge_Over_River", "SkyBlue", "Sky"}) EXPECT_TRUE(joins(name)) << name;
  for (const char* name : {"Water", "WaterProDaytime"}) EXPECT_FALSE(joins(name)) << name;
}

TEST(NavMeshBake, SurfaceLiesOnTheFloor) {
  const BakedLevel flat(LevelBuilder().floor({0, 1.234F, 0}, {9, 0, 9}).build());
  EXPECT_EQ(flat.anchor({4, 1.3F, 5}).point, (Vec3{4, 1.234F, 5}));
  const BakedLevel ramp(LevelBuilder().quad({0, 0, 0}, {0, 0, 9}, {10, 5, 9}, {10, 5, 0}).build());
  EXPECT_NEAR(ramp.anchor({7, 3.6F, 2}).point.y, 3.5F, 1e-5F);
}

TEST(NavMeshBake, APlainOfAKilometreIsOneIslandWithAMargin) {
  const Islands islands = find_islands(BakedLevel(LevelBuilder().floor({0, 0, 0}, {1000, 0, 90}).build()).mesh);
  ASSERT_EQ(islands.area_m2.size(), 1);
  EXPECT_GT(islands.area_m2[0], 999.0 * 89.0);
  EXPECT_LT(islands.area_m2[0], 999.4 * 89.4);
}

TEST(NavMeshBake, CurtainsAreLeftOut) {
  Level level = LevelBuilder().floor({0, 0, 0}, {8, 0, 4}).group("Curtain").box({4, 0, 0}, {4.1F, 3, 4}).build();
  EXPECT_FALSE(BakedLevel(level).connects({1, 0, 2}, {7, 0, 2}));
  level.groups.back().blocks_walkers = false;
  EXPECT_TRUE(BakedLevel(level).connects({1, 0, 2}, {7, 0, 2}));
}

TEST(NavMeshBake, IsTheSameOnAnyThreadCount) {
  const Level town = make_town(60, 1);
  const NavMesh one = BakedLevel(town).mesh;
  const NavMesh three = bake_navmesh(town, {}, Workers(3));
  EXPECT_EQ(one.vertices, three.vertices);
  EXPECT_EQ(one.surface, three.surface);
  EXPECT_TRUE(std::ranges::equal(one.edges, three.edges, {}, &NavEdge::neighbour, &NavEdge::neighbour));
}

TEST(NavMeshBake, NothingWalkableGivesAnEmptyMesh) {
  EXPECT_TRUE(BakedLevel(Level{}).mesh.polygons.empty());
  EXPECT_TRUE(BakedLevel(LevelBuilder().box({0, 0, 0}, {0.4F, 0.4F, 0.4F}).build()).mesh.polygons.empty());
}

TEST(NavMeshBake, RefusesAVastLevelAndBadSettings) {
  const Level vast = LevelBuilder().floor({0, 0, 0}, {1e6F, 0, 1e6F}).build();
  EXPECT_THAT(test::error_of([&] { bake_navmesh(vast, {}, Workers()); }), testing::HasSubstr("--scale"));
  EXPECT_THAT(test::error_of([] { bake_navmesh({}, {.cell_m = 0}, Workers()); }), testing::HasSubstr("cell size"));
}

TEST(NavMeshBake, RealLevelsKeepTheInvariants) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const char* name : {"dungeon.obj", "nav_test.obj", "undulating.obj"}) {
    SCOPED_TRACE(name);
    EXPECT_FALSE(BakedLevel(read_level(test::outside_data() / "levels" / name).level).mesh.polygons.empty());
  }
}

}  // namespace
}  // namespace sensebench
