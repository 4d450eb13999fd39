#include <string>

#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

/// Runs `budget` on an empty level with placed agents alone, at 60 ticks a second.
class Budget : public test::CommandTest {
 protected:
  test::Outcome play(const std::string& scenario, const std::string& flags) {
    folder_.write("s.toml", "level = 'none'\nagents = 0\nrepetitions = 1\n" + scenario);
    const bool hears = flags.find("--hearing") != std::string::npos;  // That takes a floor.
    return program("budget s.toml --out out " + flags + (hears ? "" : " --hearing none"));
  }
  std::vector<test::CsvRow> table(const std::string& file = "reaction.csv") {
    return test::read_csv(folder_ / "out" / file);
  }
  double figure(const std::string& column) { return std::stod(table().at(0).at(column)); }

  /// `count` observers on one spot, and a target 5 m ahead of them with these further keys.
  static std::string watchers(int count, const std::string& target) {
    return fmt::format("[[place]]\nat = [0, 0, 0]\ncount = {}\n[[place]]\nrole = 'target'\nat = [5, 0, 0]\n{}\n", count,
                       target);
  }
};

// 30 observers look on 30 different ticks, so their lags are 0 to 29 ticks. With 0.2 s on top, 13 and up are late.
TEST_F(Budget, SlowPollingIsLate) {
  const auto outcome =
      play("reaction.delay = 0.2\n" + watchers(30, "appear = 1"), "--schedule interval:hz=2 --ticks 120");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(figure("episodes"), 30);
  EXPECT_EQ(figure("late"), 17);
  EXPECT_NEAR(figure("lag_s_max"), 29.0 / 60, 1e-6);
  EXPECT_NEAR(figure("reaction_s_max"), 0.2 + 29.0 / 60, 1e-6);
  EXPECT_THAT(outcome.err, HasSubstr("17 of 30 episodes are late. The worst takes 0.683 s, 0.283 s past the window"));
  EXPECT_THAT(outcome.err, HasSubstr("interval:hz=5"));
  EXPECT_EQ(
      play("reaction.delay = 0.2\n" + watchers(30, "appear = 1"), "--schedule interval:hz=5 --ticks 120").exit_code, 0);
}

TEST_F(Budget, AnAllowedShareMayBeLate) {
  const auto with = [&](double share) {
    return play(fmt::format("reaction = {{ delay = 0.2, allow.late = {} }}\n", share) + watchers(30, "appear = 1"),
                "--schedule interval:hz=2 --ticks 120")
        .exit_code;
  };
  EXPECT_EQ(with(0.57), 0);
  EXPECT_EQ(with(0.56), 1);
}

TEST_F(Budget, InhumanReflexesAreEarly) {
  const auto outcome = play("reaction.delay = [0, 0]\n" + watchers(1, "appear = 0.5"), "--ticks 60");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(figure("early"), 1);
  EXPECT_EQ(figure("reaction_s_max"), 0);
  EXPECT_THAT(outcome.err, HasSubstr("raise reaction.delay[0] to 0.2"));
  EXPECT_EQ(play("reaction.delay = [0, 0]\n" + watchers(1, ""), "--ticks 2 --window 0:0.1").exit_code, 0);
}

// Six a tick serve the 1,000 in 167 ticks, the first of which has no lag.
TEST_F(Budget, ARayCapQueuesTheCrowd) {
  play(
      "[[place]]\nat = [0, 0, 0]\ncount = 1000\nstep = [0, 0, 60]\n"
      "[[place]]\nrole = 'target'\nat = [5, 0, 0]\ncount = 1000\nstep = [0, 0, 60]\nappear = 0.05\n",
      "--schedule ray-budget:rays=6 --sight overlap-sphere,batched --ticks 172");
  ASSERT_EQ(table().size(), 2);
  for (const test::CsvRow& row : table()) {
    EXPECT_EQ(row.at("episodes"), "1000");
    EXPECT_EQ(row.at("unnoticed"), "0");
    EXPECT_NEAR(std::stod(row.at("lag_s_max")), 166.0 / 60, 1e-6);
  }
}

// In view for 12 ticks of the 15 between looks.
TEST_F(Budget, AFifthOfShortExposuresGoUnreported) {
  play(watchers(15, "appear = 1\nvanish = 1.2"), "--schedule interval:hz=4 --ticks 120");
  EXPECT_EQ(figure("episodes"), 15);
  EXPECT_EQ(figure("brief"), 3);
  EXPECT_EQ(figure("unnoticed"), 0);
}

// Looks fall at 0 s and 2 s. An episode of 0.4 s between them does not outlast the window, and one tick more does.
TEST_F(Budget, AnUnreportedEpisodeThatOutlastsTheWindowIsUnnoticed) {
  const std::string flags = "--schedule interval:hz=0.5:stagger=false --ticks 119";
  EXPECT_EQ(play(watchers(1, "appear = 1\nvanish = 1.4"), flags).exit_code, 0);
  EXPECT_EQ(figure("brief"), 1);
  EXPECT_EQ(play(watchers(1, "appear = 1\nvanish = 1.41"), flags).exit_code, 1);
  EXPECT_EQ(figure("unnoticed"), 1);
}

//  O ------- 10 m ------->|  the target paces 20 cm to either side of the edge, 20 times
TEST_F(Budget, FlickerIsOneEpisode) {
  play(
      "sight.zones = [{ range = 10, angle = 90 }]\n[[place]]\nat = [0, 0, 0]\n"
      "[[place]]\nrole = 'target'\nroute = [[10.2, 0, 0], [9.8, 0, 0]]\nspeed = 1.6\n",
      "--sight batched --ticks 600");
  EXPECT_EQ(figure("episodes"), 1);
}

TEST_F(Budget, AReturnStartsAnEpisodeOnlyOnceTheLastIsForgotten) {
  const auto episodes = [&](double back_s) {
    play(watchers(1,
                  fmt::format("teleport = [{{ time = 1, to = [-5, 0, 0] }}, {{ time = {}, to = [5, 0, 0] }}]", back_s)),
         "");
    return figure("episodes");
  };
  EXPECT_EQ(episodes(3.4), 1);
  EXPECT_EQ(episodes(3.6), 2);
}

TEST_F(Budget, ARiseToAlertStartsOneMoreEpisodeAndAFallStartsNone) {
  play(
      "[[place]]\nat = [0, 0, 0]\n[[place]]\nrole = 'target'\nat = [45, 0, 0]\n"
      "teleport = [{ time = 0.5, to = [5, 0, 0] }, { time = 1, to = [45, 0, 0] }]\n",
      "--ticks 90");
  EXPECT_EQ(figure("episodes"), 2);
}

// Half a millimetre inside the range, a move of 1 mm loses the target.
TEST_F(Budget, ABorderlineTickStartsNoEpisode) {
  play("sight = { aim_points = [[0, 1.6, 0]], zones = [{ range = 5.0005, angle = 90 }] }\n" +
           watchers(1, "teleport = [{ time = 0.5, to = [4, 0, 0] }]"),
       "--ticks 30");
  EXPECT_EQ(figure("episodes"), 0);
}

// At 25 of 50 m, and one of two targets: 0.2 + 0.1 * (1/2 + 1/3) / 2.
TEST_F(Budget, TheDelayGrowsWithDistanceAndChoice) {
  play(
      "sight.aim_points = [[0, 1.6, 0]]\n[[place]]\nat = [0, 0, 0]\n[[place]]\nrole = 'target'\nat = [25, 0, 0]\ncount "
      "= 2\n",
      "--ticks 2");
  EXPECT_NEAR(figure("reaction_s_min"), 0.2 + 0.1 * 5 / 12, 1e-6);
  EXPECT_NEAR(figure("reaction_s_max"), 0.2 + 0.1 * 5 / 12, 1e-6);
}

// The longest delay leaves 0.1 s, which is 6 ticks, so each of 7 observers has a tick of its own.
TEST_F(Budget, DeadlineUsesAllOfTheWindowAndNoMore) {
  EXPECT_EQ(play("reaction.delay = 0.3\n" + watchers(70, "appear = 0.5"), "--schedule deadline --ticks 60").exit_code,
            0);
  EXPECT_NEAR(figure("reaction_s_max"), 0.4, 1e-6);
  EXPECT_EQ(table("timing.csv").at(0).at("rays_max"), "10");
}

// The target is gone from 1 s, and the look at 2 s is the first to know: 60 held answers that were right when given.
TEST_F(Budget, RunTellsStaleFromWrong) {
  play(watchers(1, "teleport = [{ time = 1, to = [-5, 0, 0] }]"), "");
  EXPECT_EQ(
      program("run s.toml --sight batched --schedule interval:hz=0.5:stagger=false --ticks 150 --out out").exit_code,
      0);
  const test::CsvRow row = table("correctness.csv").at(0);
  EXPECT_EQ(row.at("agreed"), "60");
  EXPECT_EQ(row.at("stale"), "60");
  EXPECT_EQ(row.at("phantom"), "0");
}

//  O  |  T     heard round the end of the wall, which one ray cannot know
const char* const kSoundRoundAWall = R"(
solids = [{ box = [[-9, 0, -9], [9, 0, 9]] }, { box = [[2, 0, -1], [2.2, 3, 1]] }]
place = [{ at = [0, 0, 0] }, { role = 'target', at = [4, 0, 0], noise = 20 }, { role = 'target', at = [1, 0, 0] }]
)";

TEST_F(Budget, AnUnheardSoundIsUnnoticedAndPairingsAddUp) {
  EXPECT_EQ(play(kSoundRoundAWall, "--sight batched --hearing occlusion-ray,navmesh-path --ticks 60").exit_code, 1);
  EXPECT_EQ(test::row_where(table(), {{"strategy", "occlusion-ray"}}).at("unnoticed"), "4");
  EXPECT_EQ(test::row_where(table(), {{"strategy", "navmesh-path"}}).at("episodes"), "1");
  const test::CsvRow both = test::row_where(table(), {{"sense", "both"}, {"strategy", "batched+navmesh-path"}});
  EXPECT_EQ(both.at("episodes"), "2");
  EXPECT_EQ(both.at("passed"), "true");
}

// No machine takes a picosecond or an hour for a tick, so these two verdicts do not depend on timing.
TEST_F(Budget, TheFrameBudgetAppliesWhenAskedAndToEnoughTicks) {
  EXPECT_EQ(play(watchers(1, ""), "--sight batched --ticks 50").exit_code, 0);
  EXPECT_EQ(table().at(0).at("frame_verdict"), "");
  EXPECT_EQ(play(watchers(1, ""), "--sight batched --ticks 50 --frame-ms 1e6 --evict-mb 1").exit_code, 0);
  EXPECT_GE(figure("ticks"), 1000);
  const auto outcome = play(watchers(1, ""), "--sight batched --frame-ms 1e-9");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(table().at(0).at("passed"), "false");
  EXPECT_THAT(outcome.err, HasSubstr("with hearing left out"));
}

TEST_F(Budget, CapacityIsZeroWhenNoCrowdHoldsTheWindow) {
  EXPECT_EQ(
      program("budget --capacity --level field:size=20 --sight batched --schedule every-tick --set reaction.delay=0.5 "
              "--frame-ms 1e6 --ticks 5 --out out")
          .exit_code,
      0);
  EXPECT_EQ(table("capacity.csv").at(0).at("agents"), "0");
  EXPECT_EQ(table("capacity.csv").at(0).at("limited_by"), "window");
}

// With 0.2 s to spare, a period of 13 ticks would do; the slowest rate on the ladder within that is 12 ticks.
TEST_F(Budget, TuneFindsTheSlowestRateThatHoldsAndItsTomlRuns) {
  const std::string scenario = "reaction.delay = 0.2\n" + watchers(120, "appear = 0.5");
  const auto outcome = play(scenario, "--tune --sight batched --schedule interval --quiet");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("schedule = [\"interval:hz=5\"]"));
  EXPECT_EQ(play(scenario + outcome.out, "").exit_code, 0);
  EXPECT_EQ(table().at(0).at("schedule"), "interval:hz=5");
}

// A look every 0.15 s is one in 9 ticks, so 9 observers have lags of 0 to 8 ticks.
TEST_F(Budget, SourceStyleLooksForPlayersEveryNineTicks) {
  program(
      "budget source-style --level none --agents 0 --ticks 60 --out out "
      "--set 'place=[{at=[0,0,0],count=9},{role=\"target\",at=[5,0,0],appear=0.5}]'");
  EXPECT_NEAR(figure("lag_s_max"), 8.0 / 60, 1e-3);
}

TEST_F(Budget, BadFlagsNameTheFix) {
  EXPECT_THAT(program("budget --window 0.4").err, HasSubstr("write LOW:HIGH"));
  EXPECT_THAT(program("budget --window 0.4:0.2").err, HasSubstr("put the smaller number first"));
  EXPECT_THAT(program("budget --schedule dedline").err, HasSubstr("did you mean 'deadline'?"));
  EXPECT_EQ(program("budget --schedule interval:hz=0").exit_code, 2);
}

}  // namespace
}  // namespace sensebench
