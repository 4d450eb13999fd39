#include "core/hearing/wave/wave.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "bench/level/generate/levels.hpp"
#include "bench/reference/walks.hpp"
#include "core/navmesh/bake.hpp"
#include "tests/bench/reference/maze.hpp"
#include "tests/properties/random_world.hpp"

namespace sensebench::wave {
namespace {

constexpr double kFarBeyondTheBakeM = 1e6;

class WaveOver {
 public:
  explicit WaveOver(const NavMesh& mesh) : tri_mesh_(mesh), baked_(tri_mesh_, Workers()), waves_(tri_mesh_, baked_) {}

  /// The shortest walks, with kNoWalk for those over the limit.
  std::vector<double> walks(const Anchor& from, std::span<const Anchor> to, double limit_m, OpenDoors doors = {}) {
    std::vector<Goal> goals;
    for (const Anchor& anchor : to) {
      goals.push_back({.at = plan_of(anchor.point), .polygon = anchor.polygon, .enough_m = -1});
    }
    const Source source{from, narrow(limit_m), 0, static_cast<std::uint32_t>(goals.size())};
    std::vector<float> found(goals.size());
    waves_.spread({&source, 1}, goals, doors, found);
    std::vector<double> walks;
    for (const float walk_m : found) walks.push_back(widen(walk_m <= source.limit_m ? walk_m : kNoWalk));
    return walks;
  }

  double walk(const Anchor& from, const Anchor& to, OpenDoors doors = {}) {
    return walks(from, {&to, 1}, 15, doors).front();
  }

 private:
  TriMesh tri_mesh_;
  BakedBends baked_;
  Waves waves_;
};

/// Between all the anchors, with limits that the bake covers, covers in part and does not cover.
void expect_walks_of_the_reference(const NavMesh& mesh, const std::vector<Anchor>& anchors, OpenDoors doors,
                                   double rounding_m) {
  WaveOver wave(mesh);
  reference::Walks truth(mesh);
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    const std::vector<double> expected = truth.lengths(anchors[i], anchors, kFarBeyondTheBakeM, doors);
    for (const double limit_m : {4.321, 14.321, 27.321, kFarBeyondTheBakeM}) {
      const std::vector<double> found = wave.walks(anchors[i], anchors, limit_m, doors);
      for (std::size_t j = 0; j < anchors.size(); ++j) {
        if (std::abs(expected[j] - limit_m) < rounding_m || (expected[j] > limit_m && std::isinf(found[j]))) continue;
        ASSERT_NEAR(found[j], expected[j], rounding_m) << i << " to " << j << " within " << limit_m;
      }
    }
  }
}

// Mazes have pinches, doors, long rows of vertices, and anchors on edges and corners.
TEST(Wave, MatchesTheReferenceInMazes) {
  using enum test::MazeCut;
  for (std::uint64_t seed = 100; seed < 112; ++seed) {
    Random random(seed);
    const test::Maze maze = test::random_maze(random);
    const std::vector<test::MazePoint> points = points_in_maze(maze, random);
    for (const test::MazeCut cut : {kSquares, kTriangles, kRows, kSlivers}) {
      for (const bool far_away : {false, true}) {
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", cut " << static_cast<int>(cut) << ", " << far_away);
        test::MazeMesh mesh(maze, cut, far_away, random);
        std::vector<Anchor> anchors(points.size());
        std::ranges::transform(points, anchors.begin(), [&](test::MazePoint at) { return mesh.anchor(at, random); });
        const auto open = static_cast<std::uint8_t>(seed % 2);
        // Far away an anchor is up to 0.35 mm off its polygon, and the wave measures from the polygon.
        ASSERT_NO_FATAL_FAILURE(
            expect_walks_of_the_reference(mesh.mesh(), anchors, {&open, 1}, far_away ? 8e-4 : 1e-5));
      }
    }
  }
}

/// A half of them are on an edge, and a half of those on a vertex.
std::vector<Anchor> random_anchors(const NavMesh& mesh, std::size_t count, Random& random) {
  std::vector<Anchor> anchors(count);
  for (Anchor& anchor : anchors) {
    const PolygonId polygon = random.below(static_cast<std::uint32_t>(mesh.polygons.size()));
    const auto vertex = [&](std::size_t i) { return mesh.vertices[mesh.edges_of(polygon)[i].vertex]; };
    const auto some = [&] { return random.chance(0.5) ? 0 : random.between(0.0F, 1.0F); };
    anchor = {polygon, lerp(vertex(0), vertex(1), some())};
    anchor.point = lerp(anchor.point, vertex(2), some());
  }
  return anchors;
}

TEST(Wave, MatchesTheReferenceFromEdgesAndCornersOfBakedLevels) {
  for (const Level& level : {make_rooms(20, 2, 1), make_town(40, 2), make_field(40, 3)}) {
    const NavMesh mesh = bake_navmesh(level, {}, Workers());
    Random random(1);
    expect_walks_of_the_reference(mesh, random_anchors(mesh, 60, random), {}, 1e-4);
  }
}

// A slanted door is a wall of no thickness whose vertices were rounded, so a beam can graze it and pass its end.
TEST(Wave, MatchesTheReferenceAmongSlantedDoors) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const auto world = test::random_world({.seed = seed, .obstacles = 80, .baked = seed % 4 == 3}, Sense::kHearing);
    Random random(seed);
    std::vector<std::uint8_t> doors(world->level().doors.size());
    for (std::uint8_t& open : doors) open = random.chance(0.2) ? 1 : 0;
    expect_walks_of_the_reference(world->navmesh(), random_anchors(world->navmesh(), 12, random), doors, 1e-4);
  }
}

// Pillars every half metre give each corner far more in view than the bake keeps.
TEST(Wave, MatchesTheReferenceWhereTheBakeGivesUp) {
  test::FloorPlan plan;
  Random random(1);
  std::vector<Anchor> anchors;
  for (int cell = 0; cell < 40 * 40; ++cell) {
    if (random.chance(0.04)) continue;
    const int row = cell / 40;
    const Vec3 low{0.5F * static_cast<float>(cell % 40), 0, 0.5F * static_cast<float>(row)};
    const PolygonId polygon =
        plan.add({low, low + Vec3{0, 0, 0.5F}, low + Vec3{0.5F, 0, 0.5F}, low + Vec3{0.5F, 0, 0}});
    if (cell % 97 == 0) anchors.push_back({polygon, low + Vec3{0.25F, 0, 0}});
  }
  expect_walks_of_the_reference(plan.mesh(), anchors, {}, 1e-5);
}

//  a | b     the door stands free at x = 1, from z = 0 to 1
//  . . .
TEST(Wave, GoesRoundTheEndOfAShutDoor) {
  test::FloorPlan plan;
  const PolygonId a = plan.add_square(0, 0);
  const PolygonId b = plan.add_square(1, 0);
  plan.add_square(0, 1);
  plan.add_square(1, 1);
  plan.mesh().edges[2].door = plan.mesh().edges[4].door = 0;
  WaveOver wave(plan.mesh());
  const std::array<std::uint8_t, 1> open{1};
  EXPECT_NEAR(wave.walk({a, {0.25F, 0, 0}}, {b, {1.75F, 0, 0}}, open), 1.5, 1e-6);
  EXPECT_NEAR(wave.walk({a, {0.25F, 0, 0}}, {b, {1.75F, 0, 0}}), 2.5, 1e-6);
  // On the door, and rounded through it, an anchor stays on its own side.
  EXPECT_NEAR(wave.walk({a, {std::nextafter(1.0F, 2.0F), 0, 0.25F}}, {b, {1, 0, 0.25F}}), 1.5, 1e-6);
}

// Stairs wind twice round a post of no width. Joined end to end, they are a cycle.
TEST(Wave, BendsAtAPostThatAStairWindsRound) {
  constexpr std::array<Vec3, 4> kRim{{{0, 0, 4}, {4, 0, 0}, {0, 0, -4}, {-4, 0, 0}}};
  for (const std::size_t period : {9U, 8U}) {
    const auto rim = [&](std::size_t step) { return kRim[step % 4] + Vec3{0, static_cast<float>(step % period), 0}; };
    test::FloorPlan plan;
    for (std::size_t step = 0; step < 8; ++step) plan.add({{0, 0, 0}, rim(step), rim(step + 1)});
    EXPECT_NEAR(WaveOver(plan.mesh()).walk({0, {0.75F, 0, 1}}, {4, {0.75F, 4, 1}}), 2.5, 1e-6);
  }
}

// The inner corner of an L is two vertices at one place in plan, and each has only a part of its floor.
TEST(Wave, BendsAtACornerWithAnEdgeOfNoLength) {
  test::FloorPlan plan;
  plan.add({{0, 0, 1}, {0, 0, 2}, {1, 0, 2}, {1, 0, 1}});
  plan.add({{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0.01F, 1}, {1, 0, 0}});
  plan.add({{1, 0, 0}, {1, 0.01F, 1}, {2, 0, 1}, {2, 0, 0}});
  EXPECT_NEAR(WaveOver(plan.mesh()).walk({0, {0.25F, 0, 2}}, {2, {2, 0, 0.25F}}), 2.5, 1e-6);
}

}  // namespace
}  // namespace sensebench::wave
