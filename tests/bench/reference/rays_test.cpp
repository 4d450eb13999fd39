#include "bench/reference/rays.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <gmock/gmock.h>

#include "core/base/random.hpp"

namespace sensebench::reference {
namespace {

// The segments stray to the very corners of the margin, and the truth tries every triangle.
TEST(ReferenceRays, TheTreeAndACorridorFindWhatAllTrianglesDo) {
  Random random(3);
  const auto within = [&](float size) {
    return Vec3{random.between(-size, size), random.between(-size, size), random.between(-size, size)};
  };
  Level level{.groups = {{.name = "Wall"}}};
  for (std::uint32_t i = 0; i < 1500; ++i) {
    const Vec3 corner = within(12);
    level.vertices.insert(level.vertices.end(), {corner, corner + within(2), corner + within(2)});
    level.triangles.push_back({{3 * i, 3 * i + 1, 3 * i + 2}, 0});
  }
  const auto any_crossed = [&](Vec3d from, Vec3d to) {
    return std::ranges::any_of(level.triangles, [&](const Triangle& triangle) {
      const std::array<Vec3, 3> corners = level.corners(triangle);
      return crossing(from, to, {widen(corners[0]), widen(corners[1]), widen(corners[2])}).has_value();
    });
  };
  const Vec3d margin{0.3, 0.9, 0.3};
  const auto stray = [&](Vec3d end) {
    const auto side = [&] { return random.chance(0.5) ? 1.0 : -1.0; };
    return end + Vec3d{margin.x * side(), margin.y * side(), margin.z * side()};
  };

  const Rays rays(level);
  std::array<std::size_t, 2> answers{};
  for (int i = 0; i < 60; ++i) {
    const Vec3d from = widen(within(10));
    const Vec3d to = from + (i % 4 == 0 ? Vec3d{6, 0, 0} : widen(within(7)));
    Corridor corridor = rays.corridor(from, to, margin, {true}, {});
    for (int j = 0; j < 10; ++j) {
      const Vec3d start = stray(from);
      const Vec3d end = stray(to);
      const bool expected = any_crossed(start, end);
      EXPECT_EQ(corridor.blocked(start, end), expected) << i << " " << j;
      EXPECT_EQ(rays.blocked(start, end, {true}, {}), expected) << i << " " << j;
      ++answers[expected ? 1 : 0];
    }
  }
  EXPECT_THAT(answers, testing::Each(testing::Gt(100U)));
}

}  // namespace
}  // namespace sensebench::reference
