#include "bench/reference/walks.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <string>

#include <gmock/gmock.h>

#include "tests/bench/reference/floor_plan.hpp"
#include "tests/support/files.hpp"

namespace sensebench::reference {
namespace {

using test::FloorPlan;
using testing::ElementsAre;

constexpr double kEndless = std::numeric_limits<double>::infinity();

/// The length of a walk, which must be the same both ways.
double walk_between(FloorPlan& plan, const Anchor& a, const Anchor& b, OpenDoors doors = {}) {
  Walks walks(plan.mesh());
  const double there = walks.lengths(a, {&b, 1}, kEndless, doors).front();
  EXPECT_DOUBLE_EQ(walks.lengths(b, {&a, 1}, kEndless, doors).front(), there);
  return there;
}

/// One square for each character but '#'; x is the column and z the row.
class DrawnSquares : public FloorPlan {
 public:
  explicit DrawnSquares(const std::vector<std::string>& rows) {
    for (std::size_t z = 0; z < rows.size(); ++z) {
      for (std::size_t x = 0; x < rows[z].size(); ++x) {
        if (rows[z][x] != '#') named_[rows[z][x]] = add_square(static_cast<float>(x), static_cast<float>(z));
      }
    }
  }

  Anchor on(char square, float x, float z) const { return {named_.at(square), {x, 0, z}}; }

 private:
  std::map<char, PolygonId> named_;
};

TEST(Walks, BendAtTheCornersOfAWall) {
  DrawnSquares plan({"a#b",  //
                     ".#.",  //
                     "..."});
  const auto walk = Walks(plan.mesh()).shortest(plan.on('a', 0.25F, 1), plan.on('b', 2.75F, 1), kEndless, {});
  ASSERT_TRUE(walk);
  EXPECT_EQ(walk->length_m, 1.25 + 1 + 1.25);
  EXPECT_THAT(walk->corners, ElementsAre(Vec3d{0.25, 0, 1}, Vec3d{1, 0, 2}, Vec3d{2, 0, 2}, Vec3d{2.75, 0, 1}));
}

TEST(Walks, LimitIsInclusiveAndBadAnchorsHaveNoWay) {
  DrawnSquares plan({"a#b",  //
                     ".#.",  //
                     "..."});
  Walks walks(plan.mesh());
  const Anchor from = plan.on('a', 0.25F, 1);
  const std::array to{plan.on('b', 2.75F, 1), Anchor{}, from, plan.on('a', 0.25F, 0.5F)};
  EXPECT_THAT(walks.lengths(from, to, 3.5, {}), ElementsAre(3.5, kEndless, 0, 0.5));
  EXPECT_THAT(walks.lengths(from, to, std::nextafter(3.5, 0), {}), ElementsAre(kEndless, kEndless, 0, 0.5));
  EXPECT_THAT(walks.lengths(from, to, 0, {}), ElementsAre(kEndless, kEndless, 0, kEndless));
  EXPECT_THAT(walks.lengths({}, to, 9, {}), testing::Each(kEndless));
  EXPECT_FALSE(walks.shortest(from, to[0], 3, {}));
  EXPECT_FALSE(Walks(NavMesh{}).shortest({}, {}, kEndless, {}));
}

TEST(Walks, GrazeWallsOnBothSidesByTurns) {
  DrawnSquares plan({"a.#...#b",  //
                     "#...#..."});
  EXPECT_EQ(walk_between(plan, plan.on('a', 0, 1), plan.on('b', 8, 1)), 8);
}

TEST(Walks, NeverPassAPinch) {
  DrawnSquares apart({"a#",  //
                      "#b"});
  EXPECT_EQ(walk_between(apart, apart.on('a', 0.5F, 0.5F), apart.on('b', 1.5F, 1.5F)), kEndless);
  EXPECT_EQ(walk_between(apart, apart.on('a', 1, 1), apart.on('b', 1, 1)), kEndless);

  DrawnSquares ring({"...",  //
                     "a#.",  //
                     "#b."});
  EXPECT_EQ(walk_between(ring, ring.on('a', 1, 2), ring.on('b', 1, 2)), 4);
}

TEST(Walks, FindADetourFarLongerThanTheStraightLine) {
  const std::string lane(60, '.');
  DrawnSquares plan({"a" + lane, std::string(60, '#') + ".", "b" + lane});
  EXPECT_EQ(walk_between(plan, plan.on('a', 0, 1), plan.on('b', 0, 2)), 60 + 1 + 60);
}

//  a | b     the door stands free at x = 1, from z = 0 to 1
//  . . .
TEST(Walks, GoRoundTheEndOfAShutDoor) {
  FloorPlan plan;
  const PolygonId a = plan.add_square(0, 0);
  const PolygonId b = plan.add_square(1, 0);
  plan.add_square(0, 1);
  plan.add_square(1, 1);
  for (NavEdge& edge : std::span(plan.mesh().edges).first(8)) {
    if (edge.neighbour == a || edge.neighbour == b) edge.door = 0;
  }
  Walks walks(plan.mesh());
  const std::array to{Anchor{b, {1.75F, 0, 0}}};
  std::array<std::uint8_t, 1> doors{};
  for (const bool open : {true, false, true, false}) {
    doors[0] = open ? 1 : 0;
    EXPECT_THAT(walks.lengths({a, {0.25F, 0, 0}}, to, 10, doors), ElementsAre(open ? 1.5 : 2.5));
  }
  // On the door, and rounded through it, an anchor stays on its own side.
  EXPECT_EQ(walk_between(plan, {a, {1, 0, 0.25F}}, {b, {1, 0, 0.25F}}), 1.5);
  EXPECT_NEAR(walk_between(plan, {a, {std::nextafter(1.0F, 2.0F), 0, 0.25F}}, {b, {1, 0, 0.25F}}), 1.5, 1e-12);
}

// A ramp winds three times round a square well of 2 m, rising 1 m a side.
TEST(Walks, FollowARampThatWindsOverItself) {
  const auto post = [](std::size_t step, float radius) {
    constexpr std::array<Vec3, 4> kPosts{{{1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}}};
    return kPosts[step % 4] * radius + Vec3{0, static_cast<float>(step), 0};
  };
  FloorPlan plan;
  for (std::size_t i = 0; i < 12; ++i) plan.add({post(i, 1), post(i, 3), post(i + 1, 3), post(i + 1, 1)});
  EXPECT_EQ(walk_between(plan, {0, post(0, 1)}, {11, post(12, 1)}), 24);
  EXPECT_DOUBLE_EQ(walk_between(plan, {0, {1.75F, 0.5F, 0}}, {4, {1.75F, 4.5F, 0}}), 1.25 + 6 + 1.25);
}

// Stairs wind twice round a post of no width, so one fan spans two turns. Joined end to end, they are a cycle.
TEST(Walks, BendAtAPostThatAStairWindsRound) {
  for (const std::size_t period : {9U, 8U}) {
    const auto rim = [&](std::size_t step) {
      constexpr std::array<Vec3, 4> kRim{{{0, 0, 4}, {4, 0, 0}, {0, 0, -4}, {-4, 0, 0}}};
      return kRim[step % 4] + Vec3{0, static_cast<float>(step % period), 0};
    };
    FloorPlan plan;
    for (std::size_t i = 0; i < 8; ++i) plan.add({{0, 0, 0}, rim(i), rim(i + 1)});
    EXPECT_EQ(walk_between(plan, {0, {0.75F, 0, 1}}, {4, {0.75F, 4, 1}}), 2.5);
    EXPECT_EQ(walk_between(plan, {0, {0.75F, 0, 1}}, {1, {0.75F, 1, -1}}), 2);
  }
}

//  a-----v-----b    v is one float step inside the line from a to b, 5,000 m from the origin
TEST(Walks, BendAtADentInAPolygon) {
  const float dent = std::nextafter(5000.0F, 6000.0F);
  FloorPlan plan;
  plan.add({{5000, 0, 0}, {dent, 0, 4}, {5000, 0, 8}, {5003, 0, 8}, {5003, 0, 4}, {5003, 0, 0}});
  EXPECT_DOUBLE_EQ(walk_between(plan, {0, {5000, 0, 0}}, {0, {5000, 0, 8}}), 2 * std::hypot(4, widen(dent) - 5000));
}

// The inner corner of an L is two vertices at one place in plan, and each has only a part of its ground.
TEST(Walks, BendAtACornerWithAnEdgeOfNoLength) {
  FloorPlan plan;
  const PolygonId a = plan.add({{0, 0, 1}, {0, 0, 2}, {1, 0, 2}, {1, 0, 1}});
  plan.add({{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0.01F, 1}, {1, 0, 0}});
  const PolygonId b = plan.add({{1, 0, 0}, {1, 0.01F, 1}, {2, 0, 1}, {2, 0, 0}});
  EXPECT_EQ(walk_between(plan, {a, {0.25F, 0, 2}}, {b, {2, 0, 0.25F}}), 2.5);
}

TEST(Walks, CrossAnOpenFloorInAStraightLine) {
  std::vector<std::string> rows(60, std::string(80, '.'));
  rows.front().front() = 'a';
  rows.back().back() = 'b';
  DrawnSquares plan(rows);
  const auto walk = Walks(plan.mesh()).shortest(plan.on('a', 0, 0), plan.on('b', 80, 60), kEndless, {});
  ASSERT_TRUE(walk);
  EXPECT_EQ(walk->length_m, 100);
  EXPECT_EQ(walk->corners.size(), 2U);
}

TEST(Walks, RefuseAPortalThatLeadsOneWay) {
  DrawnSquares plan({"ab"});
  for (NavEdge& edge : std::span(plan.mesh().edges).first(4)) edge.neighbour = kNoPolygon;
  EXPECT_THAT(test::error_of([&] { const Walks walks(plan.mesh()); }),
              testing::HasSubstr("polygon 1 has a portal to polygon 0"));
}

}  // namespace
}  // namespace sensebench::reference
