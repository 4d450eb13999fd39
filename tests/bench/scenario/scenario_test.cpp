#include "bench/scenario/scenario.hpp"

#include <tuple>

#include <gmock/gmock.h>

#include "bench/scenario/play_spec.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

TEST(ScenarioKeys, ThePatrolSpellsOutTheDefaultsOfTheStructs) {
  const auto values = [](const Scenario& s) {
    const SightRule& sight = s.kinds[kGuardKind].kind.sight;
    const HearingRule& hearing = s.kinds[kGuardKind].kind.hearing;
    std::vector<std::tuple<float, float, Grade, Shape>> zones;
    zones.reserve(sight.zones.size());
    for (const Zone& zone : sight.zones) zones.emplace_back(zone.range_m, zone.angle_deg, zone.grade, zone.shape);
    return std::tuple(s.level.source.text, s.agents, s.tick_hz, s.ticks, s.repetitions, s.seed, s.threads,
                      sight.eye_height_m, sight.aim_points, sight.min_points, sight.dark_factor, zones, hearing.direct,
                      hearing.alert_share, s.noises.ranges_m, s.noises.interval_s, s.reaction.earliest_s,
                      s.reaction.latest_s, s.reaction.awareness.least_delay_s, s.reaction.awareness.most_delay_s);
  };
  EXPECT_EQ(values(read_scenario(read_cases({})[0].settings)), values(read_scenario(Setting{})));
}

TEST(ScenarioKeys, AKindInheritsTheRuleAndOverridesPartOfIt) {
  const Scenario scenario = test::scenario_from(R"(
    sight.dark_factor = 0.5
    [kinds.camera]
    sight = { eye_height = 0, senses = ["player"] }
    hearing = false)");
  ASSERT_EQ(scenario.kinds.size(), 3U);
  const Kind& camera = scenario.kinds[2].kind;
  EXPECT_EQ(camera.sight.eye_height_m, 0);
  EXPECT_EQ(camera.sight.dark_factor, 0.5F);
  EXPECT_EQ(camera.sight.zones.size(), 5U);
  EXPECT_EQ(camera.sight.senses, scenario.kinds[kPlayerKind].kind.layer);
  EXPECT_EQ(camera.hearing.senses, 0U);
  EXPECT_EQ(scenario.kinds[kGuardKind].kind.sight.eye_height_m, 1.6F);
}

TEST(ScenarioKeys, OneTextMayJoinPatternsWithCommas) {
  EXPECT_THAT(test::scenario_from("glass = 'Pane*, Window'").level.glass, testing::ElementsAre("Pane*", "Window"));
  EXPECT_THAT(test::scenario_from("glass = ['Pane, left']").level.glass, testing::ElementsAre("Pane, left"));
}

TEST(ScenarioKeys, OneTextMayJoinChoicesWithCommas) {
  const Scenario scenario =
      test::scenario_from("sight.senses = 'player, noise'\nkinds.noise.role = 'target'\nkinds.dog = {}");
  EXPECT_EQ(scenario.kinds[kGuardKind].kind.sight.senses,
            scenario.kinds[kPlayerKind].kind.layer | scenario.kinds[2].kind.layer);
  EXPECT_THAT(
      test::scenario_from("play = { game = 'deathmatch', tempers = 'tracker,pursuer' }").play->deathmatch.tempers,
      testing::ElementsAre(Temper::kTracker, Temper::kPursuer));
}

TEST(ScenarioKeys, AKeyThatOnlyALaterLayerLeavesUnusedIsLegal) {
  Setting settings = parse_toml("bake.cell = 0.1\ncrowd.pitch = 5\ntrace.scale = 2", "s.toml");
  EXPECT_FALSE(read_scenario(settings).trace);
  settings.set("navmesh", Setting::of_text("n.obj", "--navmesh"));
  settings.set("trace.file", Setting::of_text("t.csv", "--trace"));
  EXPECT_EQ(read_scenario(settings).trace->transform.scale, 2);
}

TEST(ScenarioKeys, AResultFolderOpensWithUnusedKeysAndGrantsNothing) {
  Setting settings;
  settings.set("place", parse_flag_value("{ at = [0, 0, 0], noise = 5 }", "old/run.json"));
  settings.set("outside_buffers", parse_flag_value("true", "--old/run.json"));
  const Scenario scenario = read_scenario(settings);
  EXPECT_EQ(scenario.placements.size(), 1U);
  EXPECT_FALSE(scenario.level.options.outside_buffers);
}

// A polygon of 203 corners is 201 triangles, so 10,000 of them pass two million.
TEST(ScenarioKeys, CopiesOfANavMeshPolygonAreCountedBeforeTheyAreMade) {
  std::string corners;
  for (int x = 0; x < 203; ++x) corners += "[" + std::to_string(x) + ", 0, " + std::to_string(x * x) + "],";
  const auto read = [&](const std::string& count) {
    return test::scenario_from("navmesh = [{ polygon = [" + corners + "], step = [0, 3, 0], count = " + count + " }]");
  };
  EXPECT_EQ(read("3").level.navmesh_polygons.at(2).at(5), (Vec3{5, 6, 25}));
  EXPECT_THAT(test::error_of([&] { read("10000"); }), testing::HasSubstr("2000000 triangles at most"));
}

TEST(ScenarioKeys, AMistakeIsNamedWithItsLineAndItsFix) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"agnets = 5", "unknown key agnets; did you mean 'agents'?"},
      {"hearing.noise = 5", "choose from direct, round_corners, through_walls,"},
      {"sight.zones = [{ rnage = 4 }]", "unknown key sight.zones[0].rnage; did you mean 'range'?"},
      {"sight.zones = [{}, { angle = 400 }]", "sight.zones[1].angle is 400; it must be above 0 and at most 360"},
      {"sight.zones = [{ grade = 'alret' }]", "did you mean 'alert'?"},
      {"sight.zones = [{ height = 2 }]", "add shape = \"wedge\""},
      {"sight.zones = []", "or set sight = false"},
      {"sight.dark_factor = nan", "sight.dark_factor is nan; it must be a number from 0 to 1"},
      {"sight.aim_points = [0, 1, 0]", "a list of points"},
      {"sight.min_points = 2", "only 1 aim_points"},
      {"sight.senses = ['playr']", "did you mean 'player'?"},
      {"tick_hz = inf", "tick_hz is inf"},
      {"ticks = 1.5", "a whole number"},
      {"agents = []", "give at least one number"},
      {"agents = '10'", "a whole number"},
      {"hearing.direct = 1", "true or false"},
      {"up = 'x'", "choose from y, z"},
      {"reaction.window = [0.4, 0.2]", "put the smaller number first"},
      {"version = 2", "upgrade"},
      {"seed = ", "not valid TOML"},
      {"seed = 1979-05-27", "no key takes a date"},
      {"place = [{ gaze = [1, 0, 0] }]", "give it a place"},
      {"place = [{ at = [0] }]", "three numbers"},
      {"place = [{ at = [0, 0, 0], gaze = [0, 0, 0] }]", "it must point somewhere"},
      {"place = [{ at = [0, 0, 0], kind = 'gaurd' }]", "did you mean 'guard'?"},
      {"place = [{ at = [0, 0, 0], appear = 2, vanish = 1 }]", "above 2"},
      {"place = [{ at = [0, 0, 0], name = 'a' }, { at = [1, 0, 0], name = 'a' }]", "'a' is still there"},
      {"kinds = { a = { share = 0.6 }, b = { share = 0.6 } }", "add up to more than 1"},
      {"solids = [{ group = 'A' }]", "either a box or a polygon"},
      {"doors = [{ group = 'A' }]", "did you mean 'groups'?"},
      {"doors = [{ groups = 'A', toggle = 1, period = 2 }]", "either toggle or period"},
      {"navmesh = []", "give at least one polygon"},
      {"encoding = 'klingon'", "no encoding has that name"},
      {"outside_buffers = true", "add --outside-buffers"},
      {"doors = [{ groups = [] }]", "name the mesh groups"},
      {"place = [{ at = [0, 0, 0], light = 0 }]", "add role = \"both\""},
      {"place = [{ at = [0, 0, 0], speed = 3 }]", "give it a `route`"},
      {"place = [{ at = [0, 0, 0], sweep_period = 3 }]", "add `sweep`"},
      {"place = [{ at = [0, 0, 0], step = [1, 0, 0] }]", "add `count`"},
      {"place = [{ at = [0, 0, 0], vanish = 1, teleport = { time = 2, to = [1, 0, 0] } }]", "before its last jump"},
      {"bake.cell = 0.1\nnavmesh = 'n.obj'", "none is baked"},
      {"place = [{ at = [0, 0, 0] }]\ntrace.file = 't.csv'", "a trace has its own agents"},
      {"play = { game = 'stealth', trip = 9, goals = [[0, 0, 0]] }", "one of the goals"},
      {"play = { game = 'forage', food = 1 }\ntargets = 3", "how much food"},
      {"limits = [{ strategy = 'batched' }]", "it limits nothing"},
      {"waivers = [{ cause = 'zone_edge' }]", "waivers[0].reason is missing"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(test::error_of([&] { test::scenario_from("\n" + mistake.first); }),
                testing::AllOf(testing::StartsWith("s.toml:2: "), testing::HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace sensebench
