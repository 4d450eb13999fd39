#include "bench/level/level_loader.hpp"

#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

TEST(Surfaces, GlassPassesSightAndACurtainPassesSound) {
  const test::Playback play(R"(
    level = "none"
    agents = 0
    solids = [{ group = "Pane", box = [1, 0, -1, 1.1, 3, 1] }, { group = "Cloth", box = [3, 0, -1, 3.1, 3, 1] }]
    glass = "pa*"
    curtains = ["Cloth", "Clothe"]
    kinds.camera.sight.blocked_by = "Pane")");
  const auto stops = [](const RayScene& rays, float x) { return rays.blocked({{x - 1, 1, 0}, {x + 1, 1, 0}}, {}); };
  const World& world = *play.world;
  EXPECT_FALSE(stops(world.sight_rays(kGuardKind), 1));
  EXPECT_TRUE(stops(world.sight_rays(kGuardKind), 3));
  EXPECT_TRUE(stops(world.sound_rays(), 1));
  EXPECT_FALSE(stops(world.sound_rays(), 3));
  EXPECT_TRUE(stops(world.sight_rays(2), 1));
  EXPECT_FALSE(stops(world.sight_rays(2), 3));
  EXPECT_THAT(play.warnings.messages,
              testing::ElementsAre("curtains: 'Clothe' fits no group of the level; did you mean 'Cloth'?"));
}

TEST(Stage, AGeneratedLevelGrowsWithTheCrowdUnlessItsSizeIsFixed) {
  test::WarningList warnings;
  const auto width_m = [&](const char* toml, std::uint32_t agents) {
    return load_level(test::scenario_from(toml).level, agents, warnings).level.bounds().size().x;
  };
  EXPECT_NEAR(width_m("", 400), 80, 1);
  EXPECT_NEAR(width_m("level = 'town:size=50'\nexclude = 'Tree*'", 400), 50, 1);
  EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::StartsWith("exclude: no pattern fits")));
}

TEST(Stage, NoLevelIsEmptyAndTakesNoOptions) {
  Monitor monitor;
  const auto load = [&](const char* toml) { return load_level(test::scenario_from(toml).level, 0, monitor).level; };
  EXPECT_TRUE(load("level = 'None'").triangles.empty());
  EXPECT_THAT(test::error_of([&] { load("level = 'none:size=50'"); }),
              testing::StartsWith("s.toml:1: unknown key none.size"));
}

}  // namespace
}  // namespace sensebench
