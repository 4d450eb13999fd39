// Walks against a brute force that knows only a grid of cells and whole numbers.

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <gtest/gtest.h>

#include "bench/reference/walks.hpp"
#include "core/base/random.hpp"
#include "tests/bench/reference/maze.hpp"

namespace sensebench::reference {
namespace {

using test::kNoMazeWay, test::Maze, test::MazeBruteForce, test::MazeCut, test::MazeMesh, test::MazePoint;

void expect_maze_lengths(Walks& walks, const std::vector<Anchor>& anchors,
                         const std::vector<std::vector<double>>& expected, OpenDoors doors, double rounding_m) {
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    const std::vector<double> endless = walks.lengths(anchors[i], anchors, kNoMazeWay, doors);
    const std::vector<double> limited = walks.lengths(anchors[i], anchors, 5, doors);
    for (std::size_t j = 0; j < anchors.size(); ++j) {
      ASSERT_EQ(limited[j], endless[j] <= 5 ? endless[j] : kNoMazeWay) << i << " to " << j;
      const std::optional<Walk> back = walks.shortest(anchors[j], anchors[i], kNoMazeWay, doors);
      ASSERT_EQ(back.has_value(), expected[i][j] != kNoMazeWay) << j << " to " << i;
      if (!back) continue;
      ASSERT_NEAR(endless[j], expected[i][j], rounding_m) << i << " to " << j;
      ASSERT_NEAR(back->length_m, endless[j], 1e-9) << j << " to " << i;
      double legs_m = 0;
      for (std::size_t k = 1; k < back->corners.size(); ++k) {
        legs_m += plan_distance(back->corners[k - 1], back->corners[k]);
      }
      ASSERT_NEAR(legs_m, back->length_m, 1e-9);
    }
  }
}

TEST(WalksInMazes, MatchBruteForceOnEveryTessellation) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const Maze maze = test::random_maze(random);
    const std::vector<MazePoint> points = points_in_maze(maze, random);
    const std::array expected{MazeBruteForce(maze, false).lengths(points), MazeBruteForce(maze, true).lengths(points)};

    for (const MazeCut cut : {MazeCut::kSquares, MazeCut::kTriangles, MazeCut::kRows, MazeCut::kSlivers}) {
      for (const bool far_away : {false, true}) {
        MazeMesh mesh(maze, cut, far_away, random);
        std::vector<Anchor> anchors(points.size());
        std::ranges::transform(points, anchors.begin(), [&](MazePoint point) { return mesh.anchor(point, random); });
        Walks walks(mesh.mesh());
        for (std::uint8_t open = 0; open < 2; ++open) {
          SCOPED_TRACE(testing::Message() << "seed " << seed << ", cut " << static_cast<int>(cut) << ", far "
                                          << far_away << ", open " << int{open});
          // Far away, rounding moves each end and each bend of a way by up to 0.35 mm.
          expect_maze_lengths(walks, anchors, expected[open], {&open, 1}, far_away ? 0.003 : 1e-9);
        }
      }
    }
  }
}

}  // namespace
}  // namespace sensebench::reference
