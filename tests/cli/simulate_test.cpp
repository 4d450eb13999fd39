#include <algorithm>
#include <set>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class SimulateCommand : public test::CommandTest {
 protected:
  //  guard -->   |wall(5)  thief(6), who is loud. There is no way round.
  SimulateCommand() {
    folder_.write("yard.toml", R"(level = "none"
      agents = 0
      play = { game = "stealth", seconds = 2, seeds = 3 }
      sight.zones = [{ range = 20, angle = 180, shape = "wedge" }]
      solids = [{ box = [5, 0, -5, 5.2, 3, 5] }]
      navmesh = [[[-2, 0, -2], [-2, 0, 2], [4, 0, 2], [4, 0, -2]]]
      place = [{ name = "guard", at = [0, 0, 0] }, { name = "thief", role = "target", at = [6, 0, 0], noise = 20 }])");
  }

  std::set<std::string> values(const std::string& name, const std::string& column) const {
    std::set<std::string> all;
    for (const test::CsvRow& row : rows(name)) all.insert(row.at(column));
    return all;
  }
  double map_total(const test::CsvRow& which) const {
    return std::stod(test::row_where(rows("heat_maps.csv"), which).at("total"));
  }
};

TEST_F(SimulateCommand, OutcomesStandBesideThoseUnderTheReference) {
  const test::Outcome run = program("simulate yard.toml --hearing radius,wavefront");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("+1 *"));
  auto row = test::row_where(rows("outcomes.csv"), {{"strategy", "radius"}, {"outcome", "alarms_through_walls"}});
  EXPECT_THAT(row, testing::IsSupersetOf(test::CsvRow{{"sense", "hearing"},
                                                      {"by_seed", "1 1 1"},
                                                      {"reference_mean", "0"},
                                                      {"difference_low", "1"},
                                                      {"differs", "true"}}));
  row = test::row_where(rows("outcomes.csv"), {{"strategy", "wavefront"}, {"outcome", "alarms"}});
  EXPECT_EQ(row.at("differs"), "false");
  row = test::row_where(rows("outcomes.csv"), {{"strategy", "wavefront"}, {"outcome", "time_to_detection_s"}});
  EXPECT_EQ(row.at("mean"), "");
}

// The guard stays at the origin and sees all that is ahead of it: 4 m by 4, and not the 2 m by 4 behind.
TEST_F(SimulateCommand, TelemetryShowsWhereAgentsGoAndWhereNobodyLooks) {
  ASSERT_EQ(program("simulate yard.toml --no-reference --span 1 --sample 0.25").exit_code, 0);
  EXPECT_EQ(rows("positions.csv").size(), 16U);
  EXPECT_EQ(test::row_where(rows("positions.csv"), {{"id", "thief"}, {"time_s", "1.75"}}).at("x"), "6");
  EXPECT_EQ(map_total({{"map", "visits"}, {"from_s", "1"}, {"to_s", "2"}}), 1);
  EXPECT_EQ(map_total({{"map", "unwatched"}, {"from_s", "0"}, {"square_m", "0.5"}}), 2 * 4 / 0.25);
  EXPECT_EQ(map_total({{"map", "detections"}, {"from_s", "0"}}), 0);
  for (const test::CsvRow& square : rows("heat.csv"))
    EXPECT_EQ(std::stod(square.at("x")) < 0, square.at("map") == "unwatched");
  for (const std::string& file : values("heat_maps.csv", "file"))
    EXPECT_THAT(read_file(folder_ / "results/latest" / file), HasSubstr("<svg"));
}

// The same guard sees the same ground, though it senses players alone and the last target is a bottle.
TEST_F(SimulateCommand, GroundIsWatchedIfAGuardWouldSeeAnyKindThere) {
  std::string scenario = read_file(folder_ / "yard.toml");
  scenario.insert(scenario.rfind(']'), ", { kind = 'bottle', at = [3, 0, 1] }");
  folder_.write("yard.toml", scenario + "\nsight.senses = ['player']\nkinds.bottle.role = 'target'");
  ASSERT_EQ(program("simulate yard.toml --no-reference --seeds 1").exit_code, 0);
  EXPECT_EQ(map_total({{"map", "unwatched"}}), 2 * 4 / 0.25);
}

// Eight sounds in two seconds, each heard in error.
TEST_F(SimulateCommand, MismatchesAndDetectionsAreMappedWhereTheTargetIs) {
  ASSERT_EQ(program("simulate yard.toml --hearing radius").exit_code, 0);
  EXPECT_EQ(map_total({{"map", "detections"}, {"strategy", "radius"}}), 1);
  const test::CsvRow square = test::row_where(rows("heat.csv"), {{"map", "mismatches"}});
  EXPECT_EQ(square.at("x"), "6.25");
  EXPECT_EQ(square.at("value"), "8");
}

TEST_F(SimulateCommand, TheReportHasTheOutcomesAndHeatMapsAndKeepsThemInAMerger) {
  const auto page_in = [&](const std::string& out) { return read_file(folder_ / out / "report.html"); };
  const auto pictures_in = [&](const std::string& out) {
    const std::string page = page_in(out);
    std::size_t count = 0;
    for (std::size_t at = page.find("<img"); at != std::string::npos; at = page.find("<img", at + 1)) ++count;
    return count;
  };
  ASSERT_EQ(program("simulate yard.toml --hearing radius --out a").exit_code, 0);
  const std::string page = page_in("a");
  EXPECT_THAT(page, HasSubstr("<h1>Sensing by radius changes the play.</h1>"));
  EXPECT_THAT(page, HasSubstr(R"(<th>alarms_through_walls</th><td>1</td><td>0</td><td><b class="bad">+1 *)"));
  EXPECT_EQ(pictures_in("a"), 7U) << "four maps, and the reference's three";
  ASSERT_EQ(program("report a").exit_code, 0);
  EXPECT_TRUE(page_in("a") == page);

  folder_.write("court.toml", read_file(folder_ / "yard.toml"));
  ASSERT_EQ(program("simulate court.toml --out b").exit_code, 0);
  EXPECT_THAT(page_in("b"), HasSubstr("<h1>No outcome differs"));
  ASSERT_EQ(program("report a b").exit_code, 0);
  EXPECT_EQ(pictures_in("results/latest"), 14U);
  EXPECT_EQ(values("heat_maps.csv", "file").size(), 14U);
  for (const test::CsvRow& map : rows("heat_maps.csv"))
    EXPECT_THAT(read_file(folder_ / "results/latest" / map.at("file")),
                HasSubstr(": " + map.at("strategy") + ", 0 to"));
}

TEST_F(SimulateCommand, PlaysOfTwoStrategiesMergeIntoWhatOneRunOfBothGives) {
  const test::Outcome outcome = sh(R"(set -e
    for name in radius wavefront; do sensebench simulate yard.toml --hearing $name --out $name; done
    sensebench simulate yard.toml --hearing radius,wavefront --out both
    sensebench report radius wavefront)");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(rows("outcomes.csv"), testing::UnorderedElementsAreArray(test::read_csv(folder_ / "both/outcomes.csv")));
  EXPECT_EQ(rows("plays.csv").size(), 9U) << "three seeds of each, and of the reference";
  EXPECT_EQ(sh("ls results/latest/heat-*.svg | wc -l").out, "11\n") << "four maps each, and the reference's three";

  ASSERT_EQ(program("simulate yard.toml --hearing flood --sight none --out blind").exit_code, 0);
  expect_refusal(program("report radius blind"), "reference (yard, 1 agent) played otherwise");
  expect_refusal(program("report radius both"), "radius (yard, 1 agent) comes twice");
}

TEST_F(SimulateCommand, EachStoreyHasItsOwnMaps) {
  const test::Outcome run =
      program("simulate --level rooms:size=40:storeys=2 --agents 20 --ticks 30 --seeds 1 --no-reference");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(values("heat_maps.csv", "storey"), testing::ElementsAre("1", "2"));
  EXPECT_GT(map_total({{"map", "visits"}, {"storey", "2"}}), 0);
}

TEST_F(SimulateCommand, LatePathsFailTheRun) {
  const std::string crowd = "simulate yard.toml --agents 100 --seeds 1 --no-reference";
  EXPECT_EQ(program(crowd).exit_code, 0);
  const test::Outcome run = program(crowd + " --set play.planning_nodes=1");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("breaks the path budget"));
  EXPECT_GT(std::stoi(rows("plays.csv").at(0).at("path_wait_ticks_max")), 2);
}

TEST_F(SimulateCommand, BadInputIsNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"simulate patrol", "name stealth, deathmatch or forage"},
      {"simulate yard.toml --seeds 0", "--seeds"},
      {"simulate yard.toml --seconds 1 --ticks 5", "give one or the other"},
      {"simulate yard.toml --span 0.001", "make it 0.02 or more"},
      {"simulate yard.toml --sight ray-floor", "is a yardstick"},
      {"simulate yard.toml --set play.game=stelth", "did you mean 'stealth'?"},
      {"simulate yard.toml --set play.ammunition=3", "ammunition"},
      {"simulate yard.toml --set 'play.goals=[[50,0,0]]'", "over 2 m from any floor"},
      {"simulate yard.toml --set trace.file=t.csv", "trace"},
      {"simulate yard.toml --record yard.toml/t.csv", "yard.toml/t.csv"},
      {"run yard.toml --decide state-machin", "did you mean 'state-machine'?"}};
  for (const auto& [line, message] : mistakes) {
    const test::Outcome run = program(line);
    EXPECT_EQ(run.exit_code, 2) << line;
    EXPECT_THAT(run.err, HasSubstr(message)) << line;
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "results/latest"));
}

constexpr const char* kSmallTown = " --level town:size=40 --agents 40 --set tick_hz=20 --set play.warm_up=1 ";

TEST_F(SimulateCommand, EveryDeciderPlaysTheSameGame) {
  std::set<std::string> hashes;
  for (const char* decider : {"state-machine", "hierarchical", "decision-tree", "behaviour-tree"}) {
    const test::Outcome run = program(fmt::format(
        "simulate {} --seconds 15 --seeds 1 --no-reference --targets 1 --set play.search_for=1 --set play.decider={}",
        kSmallTown, decider));
    ASSERT_EQ(run.exit_code, 0) << run.err;
    hashes.merge(values("plays.csv", "decision_hash"));
  }
  EXPECT_EQ(hashes.size(), 1U);
  EXPECT_THAT(values("positions.csv", "doing"),
              testing::IsSupersetOf({"patrol", "investigate", "chase", "search", "give_up"}));
}

TEST_F(SimulateCommand, RunTimesTheDecidersOnTheSameFacts) {
  const test::Outcome run = program(fmt::format("run stealth {} --ticks 20 --decide all", kSmallTown));
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(rows("timing.csv").size(), 4U);
  EXPECT_THAT(values("timing.csv", "sense"), testing::ElementsAre("decision"));
  EXPECT_EQ(values("timing.csv", "result_hash").size(), 1U);
  EXPECT_THAT(values("correctness.csv", "agreed"), testing::ElementsAre("800"));
  EXPECT_THAT(read_file(folder_ / "results/latest/report.html"), HasSubstr("behaviour-tree"));
}

TEST_F(SimulateCommand, ReportAndGateTakeTheResultsOfDeciders) {
  ASSERT_EQ(program("run yard.toml --ticks 2 --decide all --out old").exit_code, 0);
  EXPECT_EQ(program("report old").err, "");
  EXPECT_THAT(program("gate --baseline old --candidate old").out, HasSubstr("Passed"));
  expect_refusal(program("gate --baseline old"), "after --candidate");
}

class EveryPlay : public SimulateCommand, public testing::WithParamInterface<const char*> {};

// Each seed is played twice by the exact strategies, and once by the reference.
TEST_P(EveryPlay, ASeedGivesTheSameDecisionsOnAnyThreadCountAndOnEveryRun) {
  const std::string line =
      fmt::format("simulate {} --level town:size=40 --agents 300 --set tick_hz=10 --seconds 2 --seeds 2", GetParam());
  const test::Outcome run = program(line + " --threads 1,4");
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_EQ(rows("plays.csv").size(), 6U);
  const std::set<std::string> hashes = values("plays.csv", "decision_hash");
  const std::set<std::string> outcomes = values("outcomes.csv", "by_seed");
  EXPECT_EQ(hashes.size(), 2U);
  EXPECT_NE(rows("outcomes.csv").at(0).at("mean"), "0");
  ASSERT_EQ(program(line + " --threads 3 --no-reference").exit_code, 0);
  EXPECT_EQ(values("plays.csv", "decision_hash"), hashes);
  EXPECT_EQ(values("outcomes.csv", "by_seed"), outcomes);
}

TEST_P(EveryPlay, ARecordedPlayIsJudgedCleanAndRecordsAlikeAgain) {
  const std::string line = fmt::format("simulate {} {} --seconds 2 --seeds 1 --no-reference", GetParam(), kSmallTown);
  ASSERT_EQ(program(line + " --record a.csv").exit_code, 0);
  ASSERT_EQ(program(line + " --record b.csv").exit_code, 0);
  EXPECT_TRUE(read_file(folder_ / "a.csv") == read_file(folder_ / "b.csv"));
  const test::Outcome judged = program(fmt::format("judge {} --level town:size=40 --trace a.csv", GetParam()));
  ASSERT_EQ(judged.exit_code, 0) << judged.err;
  for (const test::CsvRow& row : rows("correctness.csv")) EXPECT_EQ(row.at("agreed"), row.at("expected"));
  EXPECT_NE(test::row_where(rows("correctness.csv"), {{"sense", "sight"}}).at("agreed"), "0");
}

TEST_P(EveryPlay, RunAndBudgetTakeItByName) {
  for (const char* command : {"run", "budget"}) {
    const test::Outcome run = program(fmt::format(
        "{} {} {} --ticks 20 --repetitions 1 --sight batched --schedule every-tick", command, GetParam(), kSmallTown));
    ASSERT_EQ(run.exit_code, 0) << run.err;
    EXPECT_EQ(rows("timing.csv").at(0).at("case"), GetParam());
  }
}

TEST_P(EveryPlay, GateTakesItByName) {
  const test::Outcome update = program(
      fmt::format("gate {} {} --ticks 10 --sight batched,ray-fan --baseline base --update", GetParam(), kSmallTown));
  ASSERT_EQ(update.exit_code, 0) << update.err;
  const test::Outcome check = program("gate --baseline base");
  EXPECT_EQ(check.exit_code, 0) << check.err;
  EXPECT_THAT(values("correctness.csv", "case"), testing::ElementsAre(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(, EveryPlay, testing::Values("stealth", "deathmatch", "forage"),
                         [](const auto& each) { return std::string(each.param); });

}  // namespace
}  // namespace sensebench
