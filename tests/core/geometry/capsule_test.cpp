#include "core/geometry/capsule.hpp"

#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// Its axis runs from 0.5 m to 1.5 m up, at x = 10.
float entry_into_tall_capsule(Vec3 origin, Vec3 direction) {
  return Capsule::standing({10, 0, 0}, 2, 0.5F).entry_m(origin, direction);
}

TEST(CapsuleRay, EntersBySideCapOrPole) {
  EXPECT_FLOAT_EQ(entry_into_tall_capsule({0, 1, 0}, {1, 0, 0}), 9.5F);
  EXPECT_FLOAT_EQ(entry_into_tall_capsule({0, 1, 0.3F}, {1, 0, 0}), 9.6F);
  EXPECT_FLOAT_EQ(entry_into_tall_capsule({0, 1.9F, 0}, {1, 0, 0}), 9.7F);
  EXPECT_FLOAT_EQ(entry_into_tall_capsule({0, 0.2F, 0}, {1, 0, 0}), 9.6F);
  EXPECT_FLOAT_EQ(entry_into_tall_capsule({10, 5, 0}, {0, -1, 0}), 3);
  EXPECT_FLOAT_EQ(entry_into_tall_capsule({5.5F, 4, 0}, {0.8F, -0.6F, 0}), 5);
  EXPECT_EQ(entry_into_tall_capsule({10.2F, 1, 0}, {1, 0, 0}), 0);
}

TEST(CapsuleRay, MissesBesideAboveAndBehind) {
  EXPECT_TRUE(std::isinf(entry_into_tall_capsule({0, 1, 0.51F}, {1, 0, 0})));
  EXPECT_TRUE(std::isinf(entry_into_tall_capsule({0, 1.9F, 0.31F}, {1, 0, 0})));
  EXPECT_TRUE(std::isinf(entry_into_tall_capsule({0, 1, 0}, {-1, 0, 0})));
  EXPECT_TRUE(std::isinf(entry_into_tall_capsule({10, 5, 0}, {0, 1, 0})));
  EXPECT_TRUE(std::isinf(entry_into_tall_capsule({10.6F, 5, 0}, {0, -1, 0})));
}

TEST(CapsuleRay, AVeryLowBodyIsASmallerBall) {
  EXPECT_FLOAT_EQ(Capsule::standing({10, 0, 0}, 0.5F, 0.3F).entry_m({0, 0.25F, 0}, {1, 0, 0}), 9.75F);
}

}  // namespace
}  // namespace sensebench
