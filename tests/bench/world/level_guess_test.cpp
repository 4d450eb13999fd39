#include "bench/world/level_guess.hpp"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "bench/input/level_reader.hpp"
#include "bench/world/level_builder.hpp"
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
