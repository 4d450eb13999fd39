#include "core/navmesh/query.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// One square of 4 m, whose surface rises to `peak_m` in the middle.
NavMesh pyramid(float peak_m) {
  NavMesh mesh{.vertices = {{0, 0, 0}, {0, 0, 4}, {4, 0, 4}, {4, 0, 0}}};
  for (std::uint32_t i = 0; i < 4; ++i) {
    mesh.edges.push_back({.vertex = i});
    mesh.surface.push_back({mesh.vertices[i], mesh.vertices[(i + 1) % 4], {2, peak_m, 2}});
  }
  mesh.close_polygon();
  return mesh;
}

float pyramid_height(float peak_m, Vec3 point) {
  return peak_m * (1 - std::fmax(std::abs(point.x - 2), std::abs(point.z - 2)) / 2);
}

TEST(HeightAt, FollowsTheSurfaceAndThenItsRim) {
  EXPECT_FLOAT_EQ(height_at(pyramid(1), 0, {2, 9, 2}), 1);
  EXPECT_FLOAT_EQ(height_at(pyramid(1), 0, {3.5F, 9, 1}), 0.25F);
  EXPECT_FLOAT_EQ(height_at(pyramid(1), 0, {4.1F, 9, 1}), 0);
}

TEST(SlopeAlong, EndsAtTheNextCrease) {
  // The creases cross z = 1 at x = 1 and x = 3.
  EXPECT_NEAR(slope_along(pyramid(1), 0, {0.5F, 0, 1}, {3.5F, 0, 1}).share, 1.0 / 6, 1e-9);
  EXPECT_NEAR(slope_along(pyramid(1), 0, {1.5F, 0, 1}, {3.5F, 0, 1}).share, 0.75, 1e-9);
  EXPECT_EQ(slope_along(pyramid(1), 0, {1.5F, 0, 1}, {2.5F, 0, 1}).share, 1);
  EXPECT_EQ(slope_along(pyramid(1), 0, {-0.1F, 0, 1}, {2.5F, 0, 1}).share, 0);
}

TEST(SlopeAlong, GivesTheSurfacesHeightForAsLongAsItHolds) {
  const auto grid_point = [](int i) {
    return Vec3{static_cast<float>(i % 9) / 2, 0, std::floor(static_cast<float>(i) / 9) / 2};
  };
  for (const float peak_m : {0.0F, 1.0F, -1.5F, 50.0F}) {
    const NavMesh mesh = pyramid(peak_m);
    for (int walk = 0; walk < 81 * 81; ++walk) {
      const Vec3 from = grid_point(walk / 81);
      const Vec3 to = grid_point(walk % 81);
      const Slope slope = slope_along(mesh, 0, from, to);
      for (const double part : {0.0, 0.5, 1.0}) {
        const Vec3 point = narrow(lerp(widen(from), widen(to), part * slope.share));
        ASSERT_NEAR(slope.height_at(point), pyramid_height(peak_m, point), 1e-5) << peak_m << " m, walk " << walk;
      }
    }
  }
}

}  // namespace
}  // namespace sensebench
