#include "core/base/angle.hpp"

#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

TEST(Angle, AgreesWithTheStandardLibrary) {
  for (int tenths = -7200; tenths <= 7200; tenths += 7) {
    const double radians = tenths * std::numbers::pi / 1800;
    EXPECT_NEAR(sin_cos_deg(tenths / 10.0).sin, std::sin(radians), 1e-14);
    EXPECT_NEAR(sin_cos_deg(tenths / 10.0).cos, std::cos(radians), 1e-14);
  }
}

TEST(Angle, RightAnglesAreExact) {
  EXPECT_EQ(turned({1, 2, 0}, sin_cos_deg(90)), (Vec3{0, 2, 1}));
  EXPECT_EQ(turned({1, 2, 0}, sin_cos_deg(-180)), (Vec3{-1, 2, 0}));
}

}  // namespace
}  // namespace sensebench
