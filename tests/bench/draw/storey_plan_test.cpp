#include "bench/draw/storey_plan.hpp"

#include <regex>
#include <string>

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;
using testing::Not;

/// From z = 0 to 10.
void add_level_ground(GroundSurface& ground, float from_x, float to_x, float y) {
  ground.push_back({Vec3{from_x, y, 0}, Vec3{from_x, y, 10}, Vec3{to_x, y, 10}});
  ground.push_back({Vec3{from_x, y, 0}, Vec3{to_x, y, 10}, Vec3{to_x, y, 0}});
}

//  ====|====            A gallery at y = 4 with a wall at x = 3, over a floor at y = 0 with a wall at x = 7.
//  _______|__           From x = 12 to 20 the floor is sunk to y = -1.7, with a wall at x = 15 that ends at y = 0.2.
//            |___|___
class GalleryPlans : public testing::Test {
 protected:
  static Level walls() {
    LevelBuilder builder;
    builder.group("Wall");
    builder.box({3, 4, 2}, {3.01F, 7, 8});
    builder.box({7, 0, 2}, {7.01F, 3, 8});
    builder.box({15, -1.7F, 2}, {15.01F, 0.2F, 8});
    return std::move(builder).build();
  }
  static GroundSurface ground() {
    GroundSurface ground;
    add_level_ground(ground, 0, 12, 0);
    add_level_ground(ground, 12, 20, -1.7F);
    add_level_ground(ground, 0, 6, 4);
    return ground;
  }

  /// Whether a plan of what lies round (x, 5) has a wall of full height.
  bool has_wall_at(std::uint32_t storey, float x) const {
    Canvas canvas(Box3{{x - 1, 0, 4}, {x + 1, 0, 6}});
    plans_.draw_walls(storey, canvas);
    return canvas.svg("").find(">wall<") != std::string::npos;
  }

  Level level_ = walls();
  StoreyPlans plans_{level_, ground()};
};

TEST_F(GalleryPlans, SplitsOnlyWhereGroundLiesOverItself) {
  ASSERT_EQ(plans_.storeys().count(), 2U);
  EXPECT_EQ(plans_.storeys().name_of(1), "storey 2 at y = 4");
  EXPECT_EQ(plans_.storeys().at(-1.7F), 0U);

  GroundSurface terraces;
  add_level_ground(terraces, 0, 10, 0);
  add_level_ground(terraces, 10, 20, 8);
  EXPECT_EQ(Storeys(terraces).count(), 1U);
  EXPECT_EQ(Storeys({}).count(), 1U);
}

TEST_F(GalleryPlans, APointBelongsToTheGroundUnderIt) {
  EXPECT_EQ(plans_.storey_under({3, 3, 5}), 0U);
  EXPECT_EQ(plans_.storey_under({3, 6, 5}), 1U);
  EXPECT_EQ(plans_.storey_under({9, 6, 5}), 0U) << "high up, but beside the gallery";
}

TEST_F(GalleryPlans, EachStoreyHasItsOwnWallsWhateverTheHeightOfTheFloor) {
  EXPECT_TRUE(has_wall_at(0, 7));
  EXPECT_TRUE(has_wall_at(0, 15));
  EXPECT_FALSE(has_wall_at(0, 3));
  EXPECT_TRUE(has_wall_at(1, 3));
  EXPECT_FALSE(has_wall_at(1, 7));
}

TEST_F(GalleryPlans, WritesHeightsAndCoordinatesWhereTheyAre) {
  Canvas canvas(plans_.bounds());
  plans_.draw_floor(0, canvas);
  plans_.draw_heights(0, canvas);
  const std::string svg = canvas.svg("");
  EXPECT_THAT(svg, testing::AllOf(HasSubstr(">y=0<"), HasSubstr(">y=-1.7<"), Not(HasSubstr(">y=4<"))));
  // The plan is 20 m wide with a fourteenth more on each side, and is centred in 760 by 560 pixels.
  EXPECT_TRUE(std::regex_search(svg, std::regex(R"(<text x="380" [^>]*>x=10<)")));
  EXPECT_TRUE(std::regex_search(svg, std::regex(R"(<text x="[0-9]+" y="118" [^>]*>z=0<)")));
}

}  // namespace
}  // namespace sensebench
