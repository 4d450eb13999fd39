#include "bench/level/check/guess.hpp"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"
#include "bench/level/import/level_reader.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

Level level_of_boxes(const std::vector<Box3>& boxes) {
  LevelBuilder builder;
  builder.group("Wall");
  for (const Box3& box : boxes) {
    if (box.size().y == 0) {
      builder.floor(box.min, box.max);
    } else {
      builder.box(box.min, box.max);
    }
  }
  return std::move(builder).build();
}

/// As a file in another unit would hold it, and with Z up if asked.
Level exported_as(Level level, double units_per_metre, bool z_up = false) {
  for (Vec3& vertex : level.vertices) {
    vertex = narrow(widen(vertex) * units_per_metre);
    if (z_up) vertex = {vertex.x, -vertex.z, vertex.y};
  }
  return level;
}

//  +---------------+   Two rooms under one roof, on a slab of 40 m by 30 m, and a crate.
//  |  []   |       |
//  +-------+-------+
std::vector<Box3> two_room_house() {
  return {{{0, -0.2F, 0}, {40, 0, 30}},    {{5, 3, 5}, {25, 3.2F, 15}}, {{5, 0, 5}, {25, 3, 5.2F}},
          {{5, 0, 14.8F}, {25, 3, 15}},    {{5, 0, 5}, {5.2F, 3, 15}},  {{24.8F, 0, 5}, {25, 3, 15}},
          {{15, 0, 6.2F}, {15.2F, 3, 15}}, {{8, 0, 8}, {9, 1, 9}}};
}

TEST(LevelGuess, NamesTheUnitAndTheUpAxisWhateverTheWinding) {
  Level house = level_of_boxes(two_room_house());
  for (std::size_t at = 0; at < house.triangles.size(); at += 3)
    std::swap(house.triangles[at].corners[0], house.triangles[at].corners[1]);
  for (const bool z_up : {false, true}) {
    for (const double unit : {1.0, 8.0, 32.0, 1 / 0.0254, 100.0, 1000.0, 0.01}) {
      const LevelGuess guess = guess_level(exported_as(house, unit, z_up));
      EXPECT_EQ(guess.units_per_metre.value_or(1), unit);
      EXPECT_EQ(guess.on_its_side, z_up) << unit;
    }
  }
}

TEST(LevelGuess, OddLevelsInMetresAreTakenAsTheyAre) {
  std::vector<Box3> under_a_sky = two_room_house();
  under_a_sky.push_back({{-2000, -2000, -2000}, {2000, 2000, 2000}});
  std::vector<Box3> tower{{{0, 0, 0}, {200, 210, 0.2F}}};
  std::vector<Box3> blocks{{{0, 0, 0}, {400, 0, 400}}};
  for (int i = 0; i < 70; ++i) {
    const auto at = static_cast<float>(i);
    tower.push_back({{0, 3 * at, 0}, {200, 3 * at, 20}});
    if (i < 12) blocks.push_back({{30 * at, 0, 30 * at}, {30 * at + 20, 10, 30 * at + 20}});
  }
  const std::vector<std::pair<const char*, std::vector<Box3>>> levels{
      {"a lone wall", {{{0, 0, 0}, {3, 3, 0.2F}}}},
      {"a vast wall", {{{0, 0, 0}, {200, 50, 0.5F}}}},
      {"a lone crate", {{{0, 0, 0}, {1, 1, 1}}}},
      {"a mat", {{{0, -0.2F, 0}, {3, 0, 3}}}},
      {"a plain", {{{0, -10, 0}, {5000, 0, 5000}}}},
      {"a corridor", {{{0, 0, 0}, {200, 4, 2}}}},
      {"a street", {{{0, 0, 0}, {100, 0, 20}}, {{0, 0, 0}, {100, 40, 1}}, {{0, 0, 19}, {100, 40, 20}}}},
      {"a house under a sky box", under_a_sky},
      {"a tower", tower},
      {"blocks 10 m tall", blocks}};
  for (const auto& [name, boxes] : levels) {
    const LevelGuess guess = guess_level(level_of_boxes(boxes));
    EXPECT_EQ(guess.units_per_metre, std::nullopt) << name;
    EXPECT_FALSE(guess.on_its_side) << name;
  }
}

/// Eight rows of eight boxes, 32 m apart, whose heights run evenly from one to the other.
std::vector<Box3> rows_of_blocks(float width, float lowest, float tallest) {
  std::vector<Box3> boxes{{{-10, -0.3F, -10}, {256, 0, 256}}};
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      const Vec3 corner{32 * static_cast<float>(row), 0, 32 * static_cast<float>(column)};
      const float height = lowest + (tallest - lowest) * static_cast<float>((row + 3 * column) % 8) / 7;
      boxes.push_back({corner, corner + Vec3{width, height, width}});
    }
  }
  return boxes;
}

TEST(LevelGuess, BlockoutsPassInMetresAndInNoOtherUnit) {
  std::vector<Box3> towers_and_cars = rows_of_blocks(20, 15, 60);
  for (int i = 0; i < 20; ++i) {
    const Vec3 corner{23, 0, 10 * static_cast<float>(i)};
    towers_and_cars.push_back({corner, corner + Vec3{1.8F, 1.5F, 4.4F}});
  }
  const std::vector<Box3> island{
      {{0, -2, 0}, {30, 0, 30}}, {{3, 0, 5}, {8, 4, 12}}, {{11, 0, 5}, {16, 4, 12}}, {{-80, -40, -80}, {100, 60, 100}}};
  const std::vector<std::pair<const char*, std::vector<Box3>>> levels{{"a town", rows_of_blocks(20, 6, 30)},
                                                                      {"a wood", rows_of_blocks(0.6F, 12, 22)},
                                                                      {"towers and cars", towers_and_cars},
                                                                      {"an island in a sky box", island}};
  for (const auto& [name, boxes] : levels) {
    const Level level = level_of_boxes(boxes);
    EXPECT_EQ(guess_level(level).units_per_metre, std::nullopt) << name;
    for (const double unit : {8.0, 100.0})
      EXPECT_GT(guess_level(exported_as(level, unit)).units_per_metre, 1) << name << " at " << unit;
  }
}

TEST(LevelGuess, StepsAtEightUnitsAMetreAreNoProps) {
  std::vector<Box3> boxes = two_room_house();
  for (int i = 0; i < 12; ++i) {
    const Vec3 corner{28, 0.2F * static_cast<float>(i), 5 + 0.3F * static_cast<float>(i)};
    boxes.push_back({corner, corner + Vec3{1, 0.2F, 0.4F}});
  }
  EXPECT_GT(guess_level(exported_as(level_of_boxes(boxes), 8)).units_per_metre, 1);
}

/// 16 m by 12 m, with a floor every 3 m and a flat roof.
Level house_of_storeys(int storeys) {
  std::vector<Box3> boxes{{{0, -0.2F, 0}, {16, 0, 12}}};
  for (int storey = 0; storey < storeys; ++storey) {
    const float floor = 3 * static_cast<float>(storey);
    const float ceiling = floor + 2.8F;
    boxes.push_back({{0, ceiling, 0}, {16, floor + 3, 12}});
    for (const float x : {0.0F, 8.0F, 15.8F}) boxes.push_back({{x, floor, 0}, {x + 0.2F, ceiling, 12}});
    for (const float z : {0.0F, 11.8F}) boxes.push_back({{0, floor, z}, {16, ceiling, z + 0.2F}});
  }
  return level_of_boxes(boxes);
}

TEST(LevelGuess, StoreysShowTheUpAxisAndTheUnit) {
  for (const int storeys : {2, 3, 5, 12}) {
    const Level house = house_of_storeys(storeys);
    EXPECT_FALSE(guess_level(house).on_its_side) << storeys;
    EXPECT_EQ(guess_level(house).units_per_metre, std::nullopt) << storeys;
    EXPECT_TRUE(guess_level(exported_as(house, 1, true)).on_its_side) << storeys;
    EXPECT_EQ(guess_level(exported_as(house, 8)).units_per_metre, 8) << storeys;
  }
}

TEST(LevelGuess, ParallelWallsOnAFloorAreNoStoreys) {
  std::vector<Box3> boxes{{{0, -0.2F, 0}, {16, 0, 15.2F}}};
  for (const float z : {0.0F, 3.0F, 6.0F, 9.0F, 12.0F, 15.0F}) boxes.push_back({{0, 0, z}, {16, 12, z + 0.2F}});
  EXPECT_FALSE(guess_level(level_of_boxes(boxes)).on_its_side);
}

TEST(LevelGuess, PublicLevelsAreKnownInAnyUnitAndOnTheirSides) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const auto read = [](const char* name) { return read_level(test::outside_data() / "levels" / name, {}).level; };
  EXPECT_EQ(guess_level(read("dutility.obj")).units_per_metre, 8);
  EXPECT_EQ(guess_level(read("trenchfold.obj")).units_per_metre, 32);
  for (const char* name : {"dungeon.obj", "nav_test.obj", "undulating.obj", "zdm2.glb", "town_model.gltf"}) {
    const Level level = read(name);
    for (const auto& [unit, z_up] : {std::pair(1.0, false), {1.0, true}, {8.0, false}, {100.0, true}, {0.01, false}}) {
      const LevelGuess guess = guess_level(exported_as(level, unit, z_up));
      EXPECT_EQ(guess.units_per_metre.value_or(1), unit) << name;
      EXPECT_EQ(guess.on_its_side, z_up) << name << " at " << unit;
    }
  }
}

}  // namespace
}  // namespace sensebench
