#include <ostream>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/independent/stealth_recorder.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test::stealth_game {
namespace {

class StealthGame : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_OUTSIDE_DATA(); }

  Outcome judge(const Settings& settings, const std::string& flags = "") const {
    const std::filesystem::path level = outside_data() / "levels/dungeon.obj";
    static const Colliders kColliders(level);
    folder_.write("trace.csv", record(kColliders, settings));
    return shell(fmt::format("sensebench judge '{}' --level '{}' --trace trace.csv {}",
                             (source_folder() / "tests/independent/stealth-game.toml").string(), level.string(), flags),
                 folder_.path());
  }

  std::vector<CsvRow> table(const std::string& file) const { return read_csv(folder_ / "results/latest" / file); }

  int count(const std::string& file, const std::string& sense, const std::string& column) const {
    return std::stoi(row_where(table(file), {{"sense", sense}}).at(column));
  }

  /// The least counts keep a game in which nobody meets from passing.
  void expect_clean_pass(const Outcome& outcome) const {
    ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_THAT(table("causes.csv"), testing::IsEmpty());
    EXPECT_GT(count("correctness.csv", "sight", "agreed"), 2000);
    EXPECT_GT(count("correctness.csv", "hearing", "agreed"), 400);
    EXPECT_GT(count("reaction.csv", "sight", "in_time"), 30);
    EXPECT_GT(count("reaction.csv", "hearing", "in_time"), 100);
    EXPECT_EQ(row_where(table("reaction.csv"), {{"sense", "both"}}).at("basis"), "measured");
  }

  TempFolder folder_;
};

TEST_F(StealthGame, SensorThatLooksInEveryFramePassesWithNoLag) {
  ASSERT_NO_FATAL_FAILURE(expect_clean_pass(judge({.look_interval_s = 0}, "--lag 0")));
  // The game's meter and the rule's are fed the same sightings, so they fill on the same frame.
  EXPECT_EQ(std::stod(row_where(table("reaction.csv"), {{"sense", "sight"}}).at("reaction_s_p50")), 0);
}

TEST_F(StealthGame, SensorThatLooksTenTimesASecondIsOnlyStale) {
  ASSERT_NO_FATAL_FAILURE(expect_clean_pass(judge({})));
  EXPECT_GT(count("correctness.csv", "sight", "stale"), 0);
}

struct PlantedBug {
  std::string name;
  Bug bug = Bug::kNone;
  std::string cause;
};

std::ostream& operator<<(std::ostream& out, const PlantedBug& planted) { return out << planted.name; }

class StealthGameBug : public StealthGame, public testing::WithParamInterface<PlantedBug> {};

TEST_P(StealthGameBug, FailsWithACauseThatNamesIt) {
  const Outcome outcome = judge({.bug = GetParam().bug});
  EXPECT_EQ(outcome.exit_code, 1) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr("The commonest cause is " + GetParam().cause));
}

INSTANTIATE_TEST_SUITE_P(Planted, StealthGameBug,
                         testing::Values(PlantedBug{"Bodies", Bug::kIgnoresBodies, "through_body"},
                                         PlantedBug{"Truck", Bug::kTruckStaysAtItsStart, "through_blocker (truck)"},
                                         PlantedBug{"KeepBounds", Bug::kIgnoresKeepBounds, "lose_sight_early"},
                                         PlantedBug{"VerticalAngle", Bug::kIgnoresVerticalAngle, "beyond_elevation"},
                                         PlantedBug{"Muffling", Bug::kIgnoresMuffling, "too_muffled"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sensebench::test::stealth_game
