#include "core/navmesh/floors.hpp"

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/generate/levels.hpp"
#include "bench/level/import/level_reader.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

/// The level with one group, or else all of them, wound the other way.
Level rewound(Level level, std::string_view group = "") {
  for (Triangle& triangle : level.triangles) {
    if (group.empty() || level.groups[triangle.group].name == group)
      std::swap(triangle.corners[1], triangle.corners[2]);
  }
  return level;
}

std::set<float> floor_heights(const Level& level) {
  std::set<float> heights;
  for (const BakeTriangle& triangle : find_floors(level, {})) {
    if (triangle.is_floor) heights.insert(triangle.corners[0].y);
  }
  return heights;
}

/// The share of triangles whose being a floor is not their facing up in `right`, at 50 degrees or less.
double share_misjudged(const Level& level, const Level& right) {
  const std::vector<BakeTriangle> found = find_floors(level, {});
  double wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [a, b, c] = right.corners(right.triangles[i]);
    wrong += found[i].is_floor != (normalized(cross(widen(b) - widen(a), widen(c) - widen(a))).y > 0.64279) ? 1 : 0;
  }
  return wrong / static_cast<double>(found.size());
}

//      |
//  #########     a wall on a slab, which may be thick enough to stand in
TEST(FindFloors, TheTopOfASlabHoweverItAndItsWallAreWound) {
  for (const float thickness : {0.2F, 0.5F, 3.0F, 40.0F}) {
    LevelBuilder builder;
    builder.group("Slab").box({-15, -thickness, -15}, {15, 0, 15}).group("Wall").box({0, 0, -1}, {0.2F, 3, 1});
    for (const char* group : {"None", "Slab", "Wall", ""})
      EXPECT_EQ(floor_heights(rewound(builder.build(), group)), (std::set{0.0F, 3.0F})) << thickness << group;
  }
}

//  ,-------,
//  |__##___|     a box with a crate in it is a room, whichever way it faces
TEST(FindFloors, TheBottomOfARoom) {
  const Level level =
      LevelBuilder().group("Room").box({0, 0, 0}, {9, 3, 9}).group("Crate").box({4, 0, 4}, {5, 1, 5}).build();
  for (const char* group : {"None", "Room", "Crate", ""})
    EXPECT_EQ(floor_heights(rewound(level, group)), (std::set{0.0F, 1.0F})) << group;
  EXPECT_EQ(floor_heights(rewound(LevelBuilder().box({0, 0, 0}, {9, 3, 9}).build())), std::set{0.0F});
}

//  ####%%%%     blocks side by side, of which one is a mirrored copy
TEST(FindFloors, TheTopOfAMirroredBlockBesideAnother) {
  const Level level = LevelBuilder().box({0, -4, 0}, {4, 0, 4}).group("Copy").box({4, -4, 0}, {8, 0, 4}).build();
  EXPECT_EQ(share_misjudged(rewound(level, "Copy"), level), 0);
}

//  vvvv
//  ^^^^  vvvv     of the sheets that face down, one is a ceiling
TEST(FindFloors, ASheetThatFacesDownUnlessItIsACeiling) {
  LevelBuilder builder;
  builder.floor({0, 0, 0}, {9, 0, 9}).group("Down").floor({0, 3, 0}, {9, 3, 9}).floor({12, 1, 0}, {18, 1, 9});
  EXPECT_EQ(floor_heights(rewound(builder.build(), "Down")), (std::set{0.0F, 1.0F}));
}

TEST(FindFloors, AFaceThatIsReversedInAnUpperFloor) {
  const Level level = LevelBuilder().floor({0, 0, 0}, {9, 0, 9}).floor({0, 3, 0}, {9, 3, 9}).build();
  Level damaged = level;
  std::swap(damaged.triangles.back().corners[0], damaged.triangles.back().corners[1]);
  EXPECT_EQ(share_misjudged(damaged, level), 0);
}

TEST(FindFloors, TheSameInATownThatIsInsideOut) {
  const Level town = make_town(60, 1);
  EXPECT_EQ(share_misjudged(town, town), 0);
  EXPECT_EQ(share_misjudged(rewound(town), town), 0);
}

TEST(FindFloors, TheSameInRealLevelsThatAreInsideOut) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const char* name : {"dungeon.obj", "nav_test.obj", "undulating.obj", "dive.glb", "zdm2.glb"}) {
    const Level level = read_level(test::outside_data() / "levels" / name).level;
    // zdm2 has a few small solids that are inside out in its file.
    EXPECT_LT(share_misjudged(level, level), 0.001) << name;
    EXPECT_LT(share_misjudged(rewound(level), level), 0.001) << name;
  }
}

}  // namespace
}  // namespace sensebench
