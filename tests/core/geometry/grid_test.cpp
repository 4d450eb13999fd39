#include "core/geometry/grid.hpp"

#include <gmock/gmock.h>

#include "core/base/random.hpp"

namespace sensebench {
namespace {

std::vector<std::uint32_t> grid_candidates(const std::vector<Vec3>& points, Vec3 centre, float radius_m) {
  Grid grid;
  grid.build(points.size(), 1, [&](std::size_t i) { return points[i]; });
  std::vector<std::uint32_t> found;
  grid.for_each_run(centre, radius_m, [&](std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t slot = first; slot < last; ++slot) found.push_back(grid.points()[slot]);
  });
  return found;
}

TEST(Grid, GivesTheCellsThatACircleTouchesRowByRow) {
  const std::vector<Vec3> points{{3, 0, 3},       {1.5F, 9, 1.5F}, {0, 0, 0},
                                 {1.2F, 0, 1.1F}, {1.5F, 0, 0.5F}, {2.5F, 0, 2.5F}};
  EXPECT_THAT(grid_candidates(points, {1.5F, 0, 1.5F}, 0.6F), testing::ElementsAre(4, 1, 3));
  EXPECT_THAT(grid_candidates(points, {-9, 0, 1}, 5), testing::IsEmpty());
}

TEST(Grid, CopesWithNoPointsOnePlaceAndAVastGap) {
  EXPECT_THAT(grid_candidates({}, {}, 5), testing::IsEmpty());
  EXPECT_THAT(grid_candidates({{7, 0, 7}, {7, 3, 7}}, {4, 0, 3}, 5), testing::ElementsAre(0, 1));
  EXPECT_THAT(grid_candidates({{-1e6F, 0, -1e6F}, {1e6F, 0, 1e6F}}, {1e6F, 0, 1e6F}, 1), testing::ElementsAre(1));
}

TEST(Grid, GivesEachPointInRangeOnceEvenOnTheRimAndFarFromTheOrigin) {
  Random random(1);
  const auto lattice_point = [&] {
    return Vec3{5000 + static_cast<float>(random.below(20)), 0, static_cast<float>(random.below(20)) - 5000};
  };
  std::vector<Vec3> points(200);
  std::ranges::generate(points, lattice_point);
  for (int query = 0; query < 40; ++query) {
    const Vec3 centre = lattice_point();
    const std::vector<std::uint32_t> found = grid_candidates(points, centre, 5);
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      if (plan_distance(points[i], centre) > 5) continue;
      ASSERT_EQ(std::ranges::count(found, i), 1);
    }
  }
}

}  // namespace
}  // namespace sensebench
