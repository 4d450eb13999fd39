#include "core/sight/view.hpp"

#include <numbers>

#include <gtest/gtest.h>

namespace sensebench {
namespace {

/// For an eye 1.5 m over the origin.
Grade grade_in_view(const std::vector<Zone>& zones, Vec3 point, Vec3 gaze = {1, 0, 0}, float range_scale = 1) {
  return View(zones).grade({.eye = {0, 1.5F, 0}, .gaze = gaze}, point, range_scale);
}

TEST(ViewZones, AnAngleIsTheFullOpeningHoweverNarrowOrWide) {
  const auto off_axis = [](float degrees) {
    const float radians = degrees * std::numbers::pi_v<float> / 180;
    return Vec3{5 * std::cos(radians), 1.5F, 5 * std::sin(radians)};
  };
  for (const float angle : {0.01F, 90.0F, 180.0F, 270.0F}) {
    EXPECT_EQ(grade_in_view({{10, angle}}, off_axis(angle * 0.499F)), Grade::kAlert) << angle;
    EXPECT_EQ(grade_in_view({{10, angle}}, off_axis(angle * 0.501F)), Grade::kNone) << angle;
  }
  EXPECT_EQ(grade_in_view({{10, 360}}, {-5, 1.5F, 0}), Grade::kAlert);
  EXPECT_EQ(grade_in_view({{10, 1}}, {0, 1.5F, 0}), Grade::kAlert);
}

TEST(ViewZones, TheFirstZoneWinsAndRangesAreInclusiveAndScaled) {
  const std::vector<Zone> zones{{10, 20, Grade::kSuspicious}, {20, 90, Grade::kAlert}};
  EXPECT_EQ(grade_in_view(zones, {10, 1.5F, 0}), Grade::kSuspicious);
  EXPECT_EQ(grade_in_view(zones, {5, 1.5F, 3}), Grade::kAlert);
  EXPECT_EQ(grade_in_view(zones, {10, 1.5F, 0}, {1, 0, 0}, 0.5F), Grade::kAlert);
  EXPECT_EQ(grade_in_view(zones, {10.01F, 1.5F, 0}, {1, 0, 0}, 0.5F), Grade::kNone);
}

TEST(ViewZones, AConePitchesAndAWedgeStandsOnTheFloor) {
  const Vec3 down{0.6F, -0.8F, 0};
  const std::vector<Zone> wedge{{4, 30, Grade::kAlert, Shape::kWedge, 4.5F}};
  EXPECT_EQ(grade_in_view({{10, 30}}, {3, -2.5F, 0}, down), Grade::kAlert);
  EXPECT_EQ(grade_in_view({{10, 30}}, {3, 1.5F, 0}, down), Grade::kNone);
  EXPECT_EQ(grade_in_view(wedge, {4, 4.5F, 0}, down), Grade::kAlert);
  EXPECT_EQ(grade_in_view(wedge, {0, 0, 0}), Grade::kAlert);
  EXPECT_EQ(grade_in_view(wedge, {3, 4.6F, 0}), Grade::kNone);
  EXPECT_EQ(grade_in_view(wedge, {3, -0.1F, 0}), Grade::kNone);
  EXPECT_FLOAT_EQ(View(wedge).radius_m({.eye = {0, 1.5F, 0}}), 5);
}

}  // namespace
}  // namespace sensebench
