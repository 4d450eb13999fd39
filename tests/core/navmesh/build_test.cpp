#include "core/navmesh/build.hpp"

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"
#include "core/navmesh/query.hpp"
#include "tests/support/navmesh_checks.hpp"

namespace sensebench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

std::vector<double> given_island_areas(const LevelBuilder& builder) {
  const NavMesh mesh = navmesh_from_mesh(builder.build());
  EXPECT_EQ(test::broken_invariant(mesh), "");
  return find_islands(mesh).area_m2;
}

//  +---+-+
//  |   +-+      two small floors along one edge of a large one, one of them facing down
//  +---+-+
TEST(GivenNavMesh, JoinsTJunctionsOfEitherWinding) {
  LevelBuilder builder;
  builder.floor({0, 0, 0}, {4, 0, 4}).floor({4, 0, 1}, {6, 0, 2}).quad({4, 0, 3}, {6, 0, 3}, {6, 0, 5}, {4, 0, 5});
  EXPECT_THAT(given_island_areas(builder), ElementsAre(22));
}

TEST(GivenNavMesh, ClosesACrackAndStaysConvex) {
  LevelBuilder builder;
  builder.floor({0, 0, 0}, {4, 0, 4}).floor({3.9993F, 0, 1}, {6, 0, 2}).floor({4.0007F, 0, 2.5F}, {6, 0, 3.5F});
  EXPECT_THAT(given_island_areas(builder), ElementsAre(DoubleNear(20, 0.01)));
}

TEST(GivenNavMesh, NeverJoinsAtAPointOrBetweenStoreys) {
  EXPECT_THAT(given_island_areas(LevelBuilder().floor({0, 0, 0}, {1, 0, 1}).floor({1, 0, 1}, {2, 0, 2})),
              ElementsAre(1, 1));
  EXPECT_THAT(given_island_areas(LevelBuilder().floor({0, 0, 0}, {1, 0, 1}).floor({1, 1, 0}, {2, 1, 1})),
              ElementsAre(1, 1));
}

TEST(GivenNavMesh, JoinsAcrossARiser) {
  LevelBuilder builder;
  builder.floor({0, 0, 0}, {1, 0, 1}).floor({1, 1, 0}, {2, 1, 1}).quad({1, 0, 0}, {1, 0, 1}, {1, 1, 1}, {1, 1, 0});
  EXPECT_THAT(given_island_areas(builder), ElementsAre(2));
}

TEST(GivenNavMesh, CountsRepeatedTrianglesOnce) {
  EXPECT_THAT(given_island_areas(LevelBuilder().floor({0, 0, 0}, {2, 0, 1}).floor({0, 0, 0}, {2, 0, 1})),
              ElementsAre(2));
}

}  // namespace
}  // namespace sensebench
