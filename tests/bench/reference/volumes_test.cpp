#include "bench/reference/volumes.hpp"

#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// The segment runs from x = 0 to x = 20.
std::optional<reference::Passage> passage_along_x(const Blocker& shape, double y, double z) {
  return reference::passage_through(shape, {0, y, z}, {20, y, z});
}

void expect_passage(const std::optional<reference::Passage>& found, double enter_x, double leave_x) {
  const reference::Passage passage = found.value_or(reference::Passage{-1, -1});
  EXPECT_NEAR(20 * passage.enter, enter_x, 1e-6);
  EXPECT_NEAR(20 * passage.leave, leave_x, 1e-6);
}

TEST(ReferencePassage, ThroughABoxHoweverThinOrRotated) {
  expect_passage(passage_along_x({.centre = {5, 0, 0}, .size = {4, 2, 6}}, 0.9, 2.9), 3, 7);
  expect_passage(passage_along_x({.centre = {17, 0, 0}, .size = {0.001F, 2, 6}}, 0, 0), 16.9995, 17.0005);
  // A third of a turn about (1, 1, 1) takes its Z to X.
  expect_passage(
      passage_along_x({.centre = {5, 0, 0}, .size = {4, 2, 6}, .rotation = {{0.5F, 0.5F, 0.5F}, 0.5F}}, 0, 0), 2, 8);
  EXPECT_FALSE(passage_along_x({.centre = {5, 0, 0}, .size = {4, 2, 6}}, 1.001, 0));
}

TEST(ReferencePassage, EndsWhereTheSegmentDoes) {
  expect_passage(passage_along_x({.size = {4, 2, 6}}, 0, 0), 0, 2);
  expect_passage(passage_along_x({.centre = {21, 0, 0}, .size = {4, 2, 6}}, 0, 0), 19, 20);
  expect_passage(passage_along_x({.size = {50, 2, 6}}, 0, 0), 0, 20);
  EXPECT_FALSE(passage_along_x({.centre = {22.001F, 0, 0}, .size = {4, 2, 6}}, 0, 0));
}

// Both have a radius of 5 m. The capsule's axis ends 10 m above its centre.
TEST(ReferencePassage, ThroughRoundShapes) {
  const Blocker sphere{.shape = Blocker::Shape::kSphere, .centre = {8, 0, 0}, .size = {10, 10, 10}};
  expect_passage(passage_along_x(sphere, 3, 0), 4, 12);
  EXPECT_FALSE(passage_along_x(sphere, 3, 4.001));
  const Blocker capsule{.shape = Blocker::Shape::kCapsule, .centre = {8, 0, 0}, .size = {10, 30, 10}};
  expect_passage(passage_along_x(capsule, 9, 3), 4, 12);
  expect_passage(passage_along_x(capsule, 14, 0), 5, 11);
  EXPECT_FALSE(passage_along_x(capsule, 14, 3.001));
}

}  // namespace
}  // namespace sensebench
