#include <algorithm>
#include <cstddef>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "bench/level/generate/levels.hpp"
#include "bench/level/import/level_reader.hpp"
#include "bench/reference/walks.hpp"
#include "core/base/random.hpp"
#include "core/navmesh/anchors.hpp"
#include "core/navmesh/bake.hpp"
#include "core/navmesh/build.hpp"
#include "tests/support/files.hpp"

namespace sensebench::reference {
namespace {

void expect_published_walks(const std::string& map, int pairs) {
  const Level level = read_level(test::outside_data() / "walks" / (map + ".obj")).level;
  const NavMesh mesh = navmesh_from_mesh(level);
  const RayScene walls(level, groups_that(level, &Group::blocks_walkers));
  const AnchorFinder anchors(mesh, walls);
  Walks walks(mesh);

  std::string text = read_file(test::outside_data() / "walks" / (map + ".csv"));
  std::ranges::replace(text, ',', ' ');
  std::istringstream rows(text.substr(text.find('\n')));
  Vec3 from;
  Vec3 to;
  double range_m = 0;
  double published_m = 0;
  int row = 0;
  while (rows >> from.x >> from.y >> from.z >> to.x >> to.y >> to.z >> range_m >> published_m) {
    ++row;
    const std::optional<Walk> walk = walks.shortest(anchors.find(from, {}), anchors.find(to, {}), range_m, {});
    ASSERT_TRUE(walk) << "row " << row;
    EXPECT_NEAR(walk->length_m, published_m, 0.001) << "row " << row;
  }
  EXPECT_EQ(row, pairs);
}

TEST(WalksOnLevels, MatchThePublishedLengthsOfArena) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  expect_published_walks("arena", 160);
}

TEST(WalksOnLevels, MatchThePublishedLengthsOfCape) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  expect_published_walks("cape", 201);
}

// A way that was missed shows as a length that differs by direction, or that a way through a third point beats.
TEST(WalksOnLevels, AreAMetricOnBakedStoreys) {
  const NavMesh mesh = bake_navmesh(make_rooms(20, 2, 1), {}, Workers());
  Random random(1);
  std::vector<Anchor> anchors(30);
  for (Anchor& anchor : anchors) {
    const PolygonId polygon = random.below(static_cast<std::uint32_t>(mesh.polygons.size()));
    const auto edges = mesh.edges_of(polygon);
    const float along = random.chance(0.5) ? 0 : random.between(0.0F, 1.0F);
    anchor = {polygon, lerp(mesh.vertices[edges[0].vertex], mesh.vertices[edges[1].vertex], along)};
  }

  constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  constexpr double kRoundingM = 1e-5;  // Of the anchors to float.
  Walks walks(mesh);
  std::vector<std::vector<double>> table(anchors.size());
  std::ranges::transform(anchors, table.begin(),
                         [&](const Anchor& from) { return walks.lengths(from, anchors, kUnlimited, {}); });
  int ways_upstairs = 0;
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    for (std::size_t j = 0; j < anchors.size(); ++j) {
      if (table[i][j] < kUnlimited && anchors[j].point.y > anchors[i].point.y + 2) ++ways_upstairs;
      ASSERT_LE(table[i][j], table[j][i] + kRoundingM);
      for (std::size_t k = 0; k < anchors.size(); ++k) ASSERT_LE(table[i][j], table[i][k] + table[k][j] + kRoundingM);
    }
  }
  EXPECT_GT(ways_upstairs, 0);
}

}  // namespace
}  // namespace sensebench::reference
