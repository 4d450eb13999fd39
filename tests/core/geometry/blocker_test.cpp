#include "core/geometry/blocker.hpp"

#include <numbers>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// -1 if the two do not touch.
double metres_in(const Blocker& blocker, Vec3 from, Vec3 to) { return length_inside(blocker, from, to).value_or(-1); }

TEST(LengthInside, OfABox) {
  const Blocker box{.centre = {10, 0, 0}, .size = {4, 2, 6}};
  EXPECT_NEAR(metres_in(box, {0, 0, 0}, {20, 0, 0}), 4, 1e-9);
  EXPECT_NEAR(metres_in(box, {10, 5, 1}, {10, 0.5F, 1}), 0.5, 1e-9);
  EXPECT_NEAR(metres_in(box, {6, 0, -3}, {14, 0, 3}), 5, 1e-9);
  EXPECT_NEAR(metres_in(box, {9, 0, 0}, {11, 0, 0}), 2, 1e-9);
  EXPECT_NEAR(metres_in(box, {0, 1, 0}, {20, 1, 0}), 4, 1e-9);  // Along a face.
  EXPECT_EQ(metres_in(box, {0, 0, 0}, {8, 0, 0}), 0);
  EXPECT_EQ(metres_in(box, {9, 0, 0}, {9, 0, 0}), 0);
  EXPECT_EQ(metres_in(box, {0, 0, 0}, {7.9F, 0, 0}), -1);
  EXPECT_EQ(metres_in(box, {0, 1.1F, 0}, {20, 1.1F, 0}), -1);
}

// A third of a turn about (1, 1, 1) takes X to Y, Y to Z and Z to X.
TEST(LengthInside, OfARotatedBox) {
  const Blocker box{.size = {4, 2, 6}, .rotation = {{0.5F, 0.5F, 0.5F}, 0.5F}};
  EXPECT_NEAR(metres_in(box, {-9, 0, 0}, {9, 0, 0}), 6, 1e-9);
  EXPECT_NEAR(metres_in(box, {0, -9, 0}, {0, 9, 0}), 4, 1e-9);
  EXPECT_NEAR(metres_in(box, {0, 0, -9}, {0, 0, 9}), 2, 1e-9);
}

TEST(LengthInside, OfASphere) {
  const Blocker sphere{.shape = Blocker::Shape::kSphere, .centre = {10, 0, 0}, .size = {10, 10, 10}};
  EXPECT_NEAR(metres_in(sphere, {0, 3, 0}, {20, 3, 0}), 8, 1e-9);
  EXPECT_NEAR(metres_in(sphere, {10, 0, 0}, {20, 7, 3}), 5, 1e-9);
  EXPECT_EQ(metres_in(sphere, {0, 4, 4}, {20, 4, 4}), -1);
}

// Its radius is 5 m, and its axis runs from 10 m below the origin to 10 m above.
TEST(LengthInside, OfACapsule) {
  Blocker capsule{.shape = Blocker::Shape::kCapsule, .size = {10, 30, 10}};
  EXPECT_NEAR(metres_in(capsule, {-9, 7, 3}, {9, 7, 3}), 8, 1e-9);
  EXPECT_NEAR(metres_in(capsule, {-9, -14, 0}, {9, -14, 0}), 6, 1e-9);
  EXPECT_NEAR(metres_in(capsule, {3, -20, 0}, {3, 20, 0}), 28, 1e-9);
  EXPECT_NEAR(metres_in(capsule, {-9, -9, 0}, {9, 9, 0}), 10 * std::numbers::sqrt2, 1e-9);
  EXPECT_EQ(metres_in(capsule, {-9, 14, 4}, {9, 14, 4}), -1);
  capsule.size.y = 4;  // Lower than it is wide: a ball.
  EXPECT_NEAR(metres_in(capsule, {0, -20, 0}, {0, 20, 0}), 10, 1e-9);
}

}  // namespace
}  // namespace sensebench
