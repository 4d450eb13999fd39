#include "bench/level/generate/levels.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/import/level_reader.hpp"
#include "core/base/random.hpp"
#include "core/navmesh/bake.hpp"
#include "core/navmesh/query.hpp"
#include "core/rays/rays.hpp"
#include "tests/support/files.hpp"
#include "tests/support/level_measures.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

/// The bounds of each connected part of a level's navmesh.
std::vector<Box3> baked_island_bounds(const Level& level) {
  const NavMesh mesh = bake_navmesh(level, {}, Workers());
  const Islands islands = find_islands(mesh);
  std::vector<Box3> bounds(islands.area_m2.size());
  for (PolygonId polygon = 0; polygon < mesh.polygons.size(); ++polygon) {
    for (const NavEdge& edge : mesh.edges_of(polygon))
      bounds[islands.of_polygon[polygon]].add(mesh.vertices[edge.vertex]);
  }
  return bounds;
}

TEST(LevelBuilder, ClosedShapesFaceOutward) {
  const auto volume = [](const LevelBuilder& builder) {
    const Level level = builder.build();
    double sum = 0;
    for (const Triangle& face : level.triangles)
      sum += dot(widen(level.corners(face)[0]), test::area_vector(level, face));
    return sum / 3;
  };
  EXPECT_DOUBLE_EQ(volume(LevelBuilder().place({5, 6, 7}, sin_cos_deg(90)).box({0, 0, 0}, {1, 2, 3})), 6);
  EXPECT_DOUBLE_EQ(volume(LevelBuilder().pyramid({1, 1, 1}, 1, {1, 4, 1}, 4)), 2);
  EXPECT_DOUBLE_EQ(volume(LevelBuilder().wall({0, 0, 0}, {1, 4, 6}, WallOpening{3, 2, 1, 3})), 24 - 4);
}

TEST(GeneratedLevels, FillTheirSquareWithSoundTrianglesAndFollowTheSeed) {
  const auto make_three_storeys = [](float size_m, std::uint64_t seed) { return make_rooms(size_m, 3, seed); };
  for (const auto make : {make_town, make_field, +make_three_storeys}) {
    for (const float size_m : {20.0F, 39.5F, 61.0F}) {
      const Level level = make(size_m, 1);
      EXPECT_EQ(in_plan(level.bounds().min), (Vec3{-size_m / 2, 0, -size_m / 2}));
      EXPECT_EQ(in_plan(level.bounds().max), (Vec3{size_m / 2, 0, size_m / 2}));
      EXPECT_EQ(apply_options(level, {}, "level").dropped, 0U);
      EXPECT_TRUE(level.vertices == make(size_m, 1).vertices);
      EXPECT_FALSE(level.vertices == make(size_m, 2).vertices);
    }
    EXPECT_THAT(test::error_of([&] { make(19, 1); }), HasSubstr("from 20 to 2000 m"));
    EXPECT_THAT(test::error_of([&] { make(2001, 1); }), HasSubstr("from 20 to 2000 m"));
  }
  EXPECT_THAT(test::error_of([] { make_rooms(20, 0, 1); }), HasSubstr("from 1 to 20"));
}

TEST(GeneratedLevels, TownIsTheStatedWorkload) {
  const Level town = make_town(400, 1);
  EXPECT_NEAR(static_cast<double>(town.triangles.size()), 100'000, 5'000);

  // Eye to chest, for targets spread evenly over the zones of the default rule.
  const RayScene scene(town, groups_that(town, &Group::blocks_sight));
  Random random(1);
  int rays = 0;
  int blocked = 0;
  while (rays < 10'000) {
    const float range = 50 * std::sqrt(random.between(0.0F, 1.0F));
    const double opening_deg = std::array{90, 70, 60, 30, 20, 20}[static_cast<std::size_t>(range / 10)];
    if (!random.chance(opening_deg / 90)) continue;
    const Vec3 eye{random.between(-150.0F, 150.0F), 1.6F, random.between(-150.0F, 150.0F)};
    blocked += scene.blocked({eye, eye + turned({range, -0.4F, 0}, sin_cos_deg(random.between(0.0, 360.0)))}) ? 1 : 0;
    ++rays;
  }
  EXPECT_NEAR(static_cast<double>(blocked) / rays, 0.75, 0.04);
}

TEST(GeneratedLevels, AllOfTheTownsGroundIsConnected) {
  for (const float size_m : {20.0F, 80.0F}) {
    const auto on_the_ground = [](const Box3& island) { return island.min.y < 0.5F; };
    EXPECT_EQ(std::ranges::count_if(baked_island_bounds(make_town(size_m, 1)), on_the_ground), 1) << size_m;
  }
}

TEST(GeneratedLevels, StairsConnectEveryRoomOfEveryStorey) {
  for (const auto& [size_m, storeys] : {std::pair{20.0F, 1}, {20.0F, 5}, {60.0F, 2}}) {
    const std::vector<Box3> islands = baked_island_bounds(make_rooms(size_m, storeys, 1));
    ASSERT_EQ(islands.size(), 1U) << size_m << " m, " << storeys << " storeys";
    EXPECT_NEAR(widen(islands[0].size().y), 3.2 * (storeys - 1), 0.1);
  }
}

TEST(GeneratedLevels, TheFieldIsOnePiece) { EXPECT_EQ(baked_island_bounds(make_field(60, 1)).size(), 1U); }

}  // namespace
}  // namespace sensebench
