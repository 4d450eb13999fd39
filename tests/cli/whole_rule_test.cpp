// Lose-sight bounds, blockers, materials and sounds with no agent, in plug-ins, probes, plays and the gate.

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class WholeRule : public test::CommandTest {
 protected:
  /// A part of the town, which is quick to bake.
  const std::string small_heist_ = " heist --level town:size=50 --agents 40 --targets 20 --repetitions 1 ";
  const std::string ground_ = R"(level = "none"
    navmesh = [[[-20, 0, -20], [-20, 0, 20], [20, 0, 20], [20, 0, -20]]]
  )";
  const std::string props_ = R"(
    blockers = [{ name = "van", box = [4, 3, 2], route = [[-8, 1.5, 3], [8, 1.5, 3]], speed = 5, wait = 0.3, turn = 40 },
                { name = "mast", capsule = [1, 5], at = [3, 2.5, -3], vanish = 2 },
                { name = "smoke", sphere = 7, at = [-4, 1, -6], see_through = 2, appear = 0.5 }]
    sounds = [{ name = "bottle", at = [2, 0, 8], range = 15, times = [0.2, 1.4] },
              { name = "alarm", at = [0, 6, 0], range = 20, layer = "alarm", every = 1 }]
    sight = { bodies = ["guard", "player"], aim_points = ["eye", [0, 1, 0]], zones = [{ range = 9, keep_range = 12, keep_angle = 140 }] }
    reaction.meter.fill = [0.1, 0.5]
    tick_hz = 20
  )";

  /// The example, which says that it has version 1 of the header.
  void build_old_plugin() const {
    folder_.write("old.c", R"(
      #define sensebench_plugin example_plugin
      #include "fixtures/plugin/example.c"
      #undef sensebench_plugin
      SB_EXPORT const SbPlugin* sensebench_plugin(void) {
        static SbPlugin plugin;
        plugin = *example_plugin();
        plugin.version = 1;
        return &plugin;
      })");
    expect(0, fmt::format("cc -shared -fPIC -I '{0}' -I '{0}/core/model' old.c -o old.so -lm",
                          test::source_folder().string()));
  }

  static std::vector<std::string> column(const std::vector<test::CsvRow>& table, const std::string& name) {
    std::vector<std::string> cells;
    cells.reserve(table.size());
    for (const test::CsvRow& row : table) cells.push_back(row.at(name));
    return cells;
  }

  /// Plays play.toml, and judges its recording by the same rule. Returns the recording.
  std::vector<test::CsvRow> expect_faultless_recording() const {
    expect(0, "sensebench simulate play.toml --seconds 3 --seeds 1 --no-reference --record t.csv --out played");
    expect(0, "sensebench judge play.toml --trace t.csv --lag 0", "Passed.");
    EXPECT_THAT(rows("causes.csv"), testing::IsEmpty());
    for (const char* sense : {"sight", "hearing"})
      EXPECT_GT(std::stoi(test::row_where(rows("correctness.csv"), {{"sense", sense}}).at("agreed")), 10) << sense;
    return test::read_csv(folder_ / "t.csv");
  }

  double map_total(const std::string& map) const {
    double total = 0;
    for (const test::CsvRow& square : rows("heat.csv"))
      total += square.at("map") == map ? std::stod(square.at("value")) : 0;
    return total;
  }
};

TEST_F(WholeRule, TheExamplePlugInIsExactOnTheHeist) {
  std::filesystem::copy_file(test::build_folder() / "tests/libexample.so", folder_ / "example.so");
  const test::Outcome outcome =
      expect(0, "sensebench run" + small_heist_ +
                    "--ticks 40 --sight example.so --hearing example.so:paths=shortest:exact=true");
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("version")));
  EXPECT_THAT(rows("causes.csv"), testing::IsEmpty());
  for (const char* sense : {"sight", "hearing"})
    EXPECT_GT(std::stoi(test::row_where(rows("correctness.csv"), {{"sense", sense}}).at("agreed")), 100) << sense;
}

TEST_F(WholeRule, APlugInOfVersion1RunsAndIsToldWhatItCannotKnow) {
  build_old_plugin();
  EXPECT_THAT(expect(0, "sensebench run yard.toml --sight old.so").err, testing::Not(HasSubstr("version")));
  EXPECT_EQ(test::row_where(rows("correctness.csv"), {{"sense", "sight"}}).at("agreed"), "4");

  folder_.write("play.toml", ground_ + props_ + "agents = 4\nplay = { game = 'stealth', shout = 9 }");
  folder_.write("pairs.csv", "x,y,z,tx,ty,tz,fx,fy,fz,range\n0,0,0,8,0,0,1,0,0,10\n");
  for (const std::string command :
       {"run --ticks 2 --repetitions 1", "simulate --ticks 2 --seeds 1", "probe --pairs pairs.csv"}) {
    const std::string warnings = expect(0, "sensebench " + command + " play.toml --sight old.so --hearing old.so").err;
    EXPECT_THAT(warnings, HasSubstr("old.so has version 1 of the header, so its sight cannot know of blockers, "
                                    "keep_angle, keep_range, sight.bodies, the aim point \"eye\", and"));
    EXPECT_THAT(warnings, HasSubstr("its hearing cannot know of play.shout, sounds with no target, and"));
  }

  const std::string scene = R"(
    place = [{ name = "guard", at = [0, 0, 0] }, { name = "player", role = "target", at = [5, 0, 0] }]
    expect = [{ target = "player", sight = "alert" }]
  )";
  folder_.write("cases/mine-plain.toml", scene);
  folder_.write("cases/mine-kept.toml", scene + "sight.zones = [{ range = 10, keep_range = 12 }]");
  const test::Outcome validated =
      expect(0, "sensebench validate cases --filter 'mine-*' --sight old.so", "old.so was not tried on mine-kept");
  EXPECT_THAT(validated.err, testing::Not(HasSubstr("mine-plain")));
}

//  observer  [van, from 1 s to 2 s]  target (10)  ) 15   ) 20          A pillar hides (10, 30) from (0, 30).
TEST_F(WholeRule, AProbeTakesTheTimeTheLastLookAndTheEyes) {
  folder_.write("rule.toml", R"(level = "none"
    solids = [{ box = [8, 0, 29.5, 9, 3, 30.5] }]
    sight = { aim_points = ["eye"], zones = [{ range = 15, angle = 90, keep_range = 20, keep_angle = 120 }] }
    kinds.camera.sight.zones = [{ range = 5, keep_range = 8, grade = "suspicious" }]
    blockers = [{ box = [1, 3, 3], at = [5, 1.5, 0], appear = 1, vanish = 2 }])");
  folder_.write("pairs.csv",
                "want,x,y,z,fx,fy,fz,tx,ty,tz,time,kept,kind,tex,tey,tez,ex,ey,ez\n"
                "alert,0,0,0,1,0,0,10,0,0,,,,,,,,,\n"
                "none,0,0,0,1,0,0,10,0,0,1,,,,,,,,\n"
                "alert,0,0,0,1,0,0,10,0,0,2,,,,,,,,\n"
                "none,0,0,0,1,0,0,18,0,0,,,,,,,,,\n"
                "alert,0,0,0,1,0,0,18,0,0,,true,,,,,,,\n"
                "none,0,0,0,1,0,0,18,0,0,,0,,,,,,,\n"
                "none,0,0,0,1,0,0,21,0,0,,1,,,,,,,\n"
                "alert,0,0,0,1,0,0,5,0,7,,yes,,,,,,,\n"
                "suspicious,0,0,0,1,0,0,7,0,0,,1,camera,,,,,,\n"
                "none,0,0,30,1,0,0,10,0,30,,,,,,,,,\n"
                "alert,0,0,30,1,0,0,10,0,30,,,,10,1.5,30.8,,,\n"
                "alert,0,0,30,1,0,0,10,0,30,,,,,,,0,1.6,36\n");
  const std::vector<std::string> wanted = column(test::read_csv(folder_ / "pairs.csv"), "want");
  for (const std::string strategy : {"reference", "coherent"}) {
    const test::Outcome outcome = expect(0, "sensebench probe rule.toml --pairs pairs.csv --sight " + strategy);
    EXPECT_EQ(column(test::parse_csv(outcome.out), "grade"), wanted) << strategy;
  }

  folder_.write("pairs.csv", "x,y,z,fx,fy,fz,tx,ty,tz,kept\n0,0,0,1,0,0,5,0,0,maybe\n");
  expect(2, "sensebench probe rule.toml --pairs pairs.csv", "pairs.csv:2: kept is 'maybe'");
}

TEST_F(WholeRule, TheGateTakesAMovedBlockerForAnEditOfTheLevel) {
  const std::string gate =
      "sensebench gate" + small_heist_ + "--ticks 3 --sight batched --hearing wavefront --baseline old ";
  expect(0, gate + "--update");
  expect(0, gate + "--strict", "Passed");
  EXPECT_EQ(check({{"sense", "sight"}, {"figure", "expected"}})["change"], "0");
  expect(0, gate + "--set 'blockers[1].at=[20,1,11]'", "has been edited; the code was checked on the level as it was");
}

TEST_F(WholeRule, ARecordedStealthPlayHasNoDefect) {
  folder_.write("play.toml", ground_ + props_ + R"(agents = 12
    targets = 8
    play = { game = "stealth", shout = 14 }
    place = [{ name = "sergeant", at = [-15, 0, 15] },
             { name = "thief", role = "target", route = [[-10, 0, 15], [-8, 0, 15], [10, 0, 15]], wait = [1, 0.5, 0], stance = [
               { time = 0.5, height = 1 }] }])");
  const std::vector<test::CsvRow> trace = expect_faultless_recording();
  EXPECT_EQ(std::ranges::count(column(trace, "role"), "blocker"), 60 + 40 + 50);
  EXPECT_EQ(std::ranges::count(column(trace, "role"), "sound"), 2 + 3);
  EXPECT_EQ(test::row_where(trace, {{"id", "thief"}, {"time", "0.45"}}).at("height"), "1.8");
  EXPECT_EQ(test::row_where(trace, {{"id", "thief"}, {"time", "0.5"}}).at("height"), "1");
  EXPECT_EQ(test::row_where(trace, {{"id", "thief"}, {"time", "1"}}).at("x"), "-10");
  const auto is_shout = [](const test::CsvRow& row) { return row.at("role") == "observer" && row.at("noise") == "14"; };
  EXPECT_TRUE(std::ranges::any_of(trace, is_shout));
}

TEST_F(WholeRule, NorHasARecordingOfTheOtherPlays) {
  folder_.write("play.toml",
                ground_ + props_ + "agents = 16\ntargets = 'all'\nplay = { game = 'deathmatch', hits_to_kill = 1 }");
  expect_faultless_recording();
  folder_.write("play.toml", ground_ + props_ + R"(agents = 16
    kinds = { animal = { role = "both", share = 0.8 }, predator = { role = "both", share = 0.2 } }
    play.game = "forage")");
  expect_faultless_recording();
}

//  guard   |wall  thief -> goal     heard in error on every tick, and so on the one on which it leaves the game
TEST_F(WholeRule, AMismatchIsMappedOnTheTickThatItsTargetLeaves) {
  folder_.write("play.toml", R"(level = "none"
    agents = 0
    hearing.interval = 0
    solids = [{ box = [4.9, 0, -5, 5.1, 3, 5] }]
    navmesh = [[[-1, 0, -5], [-1, 0, 5], [4.6, 0, 5], [4.6, 0, -5]], [[5.4, 0, -5], [5.4, 0, 5], [9, 0, 5], [9, 0, -5]]]
    play = { game = "stealth", seconds = 1.5, seeds = 1 }
    place = [{ at = [0, 0, 0] }, { name = "thief", role = "target", route = [[7, 0, 0], [8, 0, 0]] }])");
  expect(0, "sensebench simulate play.toml --hearing radius --record t.csv");
  const auto ticks_there = std::ranges::count(column(test::read_csv(folder_ / "t.csv"), "id"), "thief");
  EXPECT_LT(ticks_there, 90);
  EXPECT_EQ(map_total("mismatches"), static_cast<double>(ticks_there));
}

//  guard  |1 m high|  ground     Eyes see each other over the wall, which hides the floor behind it.
TEST_F(WholeRule, GroundIsWatchedIfAnEyeOverItWouldBeSeen) {
  folder_.write("play.toml", R"(level = "none"
    agents = 0
    sight = { aim_points = ["eye"], zones = [{ range = 20, angle = 360 }] }
    solids = [{ box = [3, 0, -5, 3.2, 1, 5] }]
    navmesh = [[[-1, 0, -2], [-1, 0, 2], [6, 0, 2], [6, 0, -2]]]
    play = { game = "stealth", seconds = 0.1, seeds = 1 }
    place = [{ at = [0, 0, 0] }, { role = "target", at = [1, 0, 0] }])");
  expect(0, "sensebench simulate play.toml --no-reference");
  EXPECT_EQ(map_total("unwatched"), 0);
  expect(0, "sensebench simulate play.toml --no-reference --set 'solids[0].box=[3,0,-5,3.2,2,5]'");
  EXPECT_EQ(map_total("unwatched"), 3 * 4 / 0.25);
}

}  // namespace
}  // namespace sensebench
