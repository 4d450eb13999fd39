#include "bench/reference/exact_side.hpp"

#include <gtest/gtest.h>

namespace sensebench::reference {
namespace {

// A point is left of the diagonal x = z when x > z, however slightly. Plain doubles get many of these wrong.
TEST(ExactSide, TellsTheLastBitBesideADiagonal) {
  const Vec3d a{12, 0, 12};
  const Vec3d b{24, 0, 24};
  for (int i = 0; i < 32; ++i) {
    for (int j = 0; j < 32; ++j) {
      const Vec3d p{0.5 + i * 0x1p-53, 0, 0.5 + j * 0x1p-53};
      const int expected = static_cast<int>(i > j) - static_cast<int>(i < j);
      ASSERT_EQ(exact_side(a, b, p), expected);
      ASSERT_EQ(exact_side(p, a, b), expected);
      ASSERT_EQ(exact_side(p, b, a), -expected);
    }
  }
}

}  // namespace
}  // namespace sensebench::reference
