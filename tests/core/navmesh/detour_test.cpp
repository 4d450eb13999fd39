#include "core/navmesh/detour.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "bench/level/generate/level_builder.hpp"
#include "core/navmesh/build.hpp"
#include "core/navmesh/query.hpp"

namespace sensebench {
namespace {

DetourWalk detour_walk_on(const LevelBuilder& floors, Vec3 from, Vec3 to, std::uint32_t max_nodes = 65535) {
  const NavMesh mesh = navmesh_from_mesh(floors.build());
  const auto anchor = [&](Vec3 point) {
    for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
      if (covers_in_plan(mesh, polygon, point)) return Anchor{polygon, point};
    }
    return Anchor{};
  };
  const DetourMesh detour(mesh);
  return DetourQuery(detour, max_nodes).walk(anchor(from), anchor(to));
}

//  | | | | | |      a comb, whose back is a triangle with 21 corners along one side
//  +---------+
TEST(Detour, WalksThroughAPolygonOfManyCorners) {
  LevelBuilder comb;
  comb.floor({0, 0, -2}, {20, 0, 0});
  for (int tooth = 0; tooth < 10; ++tooth) {
    const auto x = static_cast<float>(2 * tooth);
    comb.floor({x, 0, 0}, {x + 1, 0, 5});
  }
  const DetourWalk between_teeth = detour_walk_on(comb, {0.25F, 0, 1}, {18.75F, 0, 1});
  EXPECT_EQ(between_teeth.status, DetourWalk::Status::kWhole);
  EXPECT_NEAR(between_teeth.length_m, 1.25F + 17 + 1.25F, 1e-4F);
  EXPECT_NEAR(detour_walk_on(comb, {15, 0, -0.1F}, {0.25F, 0, 1}).length_m, std::hypot(14.0F, 0.1F) + 1.25F, 1e-4F);
}

TEST(Detour, CrossesTilesOrSaysThatItRanOutOfNodes) {
  LevelBuilder strip;
  for (int x = 0; x < 4200; ++x) strip.floor({static_cast<float>(x), 0, 0}, {static_cast<float>(x + 1), 0, 1});
  const DetourWalk whole = detour_walk_on(strip, {0.25F, 0, 0.5F}, {4199.25F, 0, 0.5F});
  EXPECT_EQ(whole.status, DetourWalk::Status::kWhole);
  EXPECT_FLOAT_EQ(whole.length_m, 4199);
  const DetourWalk cut_short = detour_walk_on(strip, {0.25F, 0, 0.5F}, {4199.25F, 0, 0.5F}, 64);
  EXPECT_EQ(cut_short.status, DetourWalk::Status::kOverflow);
  EXPECT_EQ(cut_short.nodes, 64);
}

TEST(Detour, AWalkWithNoWayOrNoAnchorIsPartial) {
  const LevelBuilder apart = LevelBuilder().floor({0, 0, 0}, {2, 0, 2}).floor({3, 0, 0}, {5, 0, 2});
  EXPECT_EQ(detour_walk_on(apart, {1, 0, 1}, {4, 0, 1}).status, DetourWalk::Status::kPartial);
  EXPECT_EQ(detour_walk_on({}, {1, 0, 1}, {4, 0, 1}).status, DetourWalk::Status::kPartial);
}

}  // namespace
}  // namespace sensebench
