#include "bench/judge/judge.hpp"

#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/judge/exposure.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;

/// What the guard says of the player on a tick; nothing if it is not its turn to look.
using Testimony = std::optional<Grade>;
constexpr Testimony kHolds = std::nullopt;

/// A guard at the origin and a player with the keys `player`, at one tick a second.
std::string scene_with(const std::string& player, const std::string& more, std::size_t ticks) {
  return fmt::format(
      "level = 'none'\nagents = 0\ntick_hz = 1\nticks = {}\nhearing.interval = 0\n{}\n"
      "place = [{{ name = 'guard', at = [0, 0, 0] }}, {{ name = 'player', role = 'target', {} }}]",
      ticks, more, player);
}

/// For each tick, the verdict and, where it has one, its cause.
std::vector<std::string> rulings(Sense sense, const std::string& player, const std::string& more,
                                 const std::vector<Testimony>& testimony) {
  test::WarningList warnings;
  const Scenario scenario = test::scenario_from(scene_with(player, more, testimony.size()));
  const auto world = build_world(scenario, 0, sense == Sense::kHearing, warnings);
  const auto frames = make_patrol(*world, scenario, 0);
  const Workers workers;
  reference::Reference reference(*world, workers);
  std::vector<std::string> words;
  for (std::uint32_t scored = 0; scored < testimony.size(); ++scored) {
    Answers answers;
    ScheduleJudge judge(scored);
    for (std::uint32_t tick = 0; tick <= scored; ++tick) {
      Looks looks;
      if (testimony[tick]) looks.observers = {0};
      if (testimony[tick] > Grade::kNone) looks.percepts = {{0, 1, *testimony[tick]}};
      answers.update(frames->at(tick), looks);
      judge.judge_tick(Truth(reference, sense, frames->at(tick)), answers, *frames);
    }

    std::string& word = words.emplace_back();
    for (std::size_t i = 0; i < kVerdictNames.size(); ++i)
      word += judge.score().verdicts[i] > 0 ? kVerdictNames[i] : "";
    for (const Mismatch& mismatch : judge.sample()) word += fmt::format(" {}", name_of(mismatch.cause));
  }
  return words;
}

/// The rulings on a report of none, of suspicious and of alert.
std::vector<std::string> on_each_grade(Sense sense, const std::string& player, const std::string& more = "") {
  return rulings(sense, player, more, {Grade::kNone, Grade::kSuspicious, Grade::kAlert});
}

std::vector<std::string> on_sight_of(const std::string& player, const std::string& more = "") {
  return on_each_grade(Sense::kSight, player, more);
}

std::string wall_at(double x, double height) {
  return fmt::format("solids = [{{ box = [[{}, 0, -5], [{}, {}, 5]] }}]\n", x, x + 0.1, height);
}

TEST(Judge, GivesEachVerdictInTheOpen) {
  EXPECT_THAT(on_sight_of("at = [4, 0, 0]"),
              ElementsAre("missed in_plain_view", "wrong_grade in_plain_view", "agreed"));
  EXPECT_THAT(on_sight_of("at = [-4, 0, 0]"), ElementsAre("", "phantom beyond_bearing", "phantom beyond_bearing"));
}

// The aim point is level with the eye, so its distance is its x.
TEST(Judge, BorderlineReachesOneMillimetreAndOnlyTheGradeBeyondTheEdge) {
  const std::string rule = "sight = { aim_points = [[0, 1.6, 0]], zones = [{ range = 10 }] }";
  EXPECT_THAT(on_sight_of("at = [9.9985, 0, 0]", rule),
              ElementsAre("missed zone_edge", "wrong_grade in_plain_view", "agreed"));
  EXPECT_THAT(on_sight_of("at = [9.9995, 0, 0]", rule),
              ElementsAre("borderline", "wrong_grade in_plain_view", "agreed"));
  EXPECT_THAT(on_sight_of("at = [10.0005, 0, 0]", rule), ElementsAre("", "glimpse zone_edge", "borderline"));
  EXPECT_THAT(on_sight_of("at = [10.0015, 0, 0]", rule), ElementsAre("", "glimpse zone_edge", "glimpse zone_edge"));
  EXPECT_THAT(on_sight_of("at = [10.31, 0, 0]", rule), ElementsAre("", "phantom beyond_range", "phantom beyond_range"));
}

// From 4,096 to 8,192 floats are 1/2048 m apart, so four steps are 1.95 mm.
TEST(Judge, BorderlineGrowsWithTheFloatStep) {
  const std::string rule = "sight = { aim_points = [[0, 1.6, 0]], zones = [{ range = 5000 }] }";
  EXPECT_EQ(on_sight_of("at = [5000.0015, 0, 0]", rule).back(), "borderline");
  EXPECT_EQ(on_sight_of("at = [5000.0025, 0, 0]", rule).back(), "glimpse zone_edge");
}

// At x = 9 the line to the chest is 1.24 m up, that to the top of the head 1.78 m, and one from the feet 1.08 m.
TEST(Judge, TellsCoverApartByItsHeight) {
  EXPECT_EQ(on_sight_of("at = [10, 0, 0]", wall_at(9, 0.8)).front(), "missed partly_covered");
  EXPECT_EQ(on_sight_of("at = [10, 0, 0]", wall_at(9, 1.15)).front(), "missed low_obstacle");
  EXPECT_EQ(on_sight_of("at = [10, 0, 0]", wall_at(9, 1.7)).back(), "glimpse partly_covered");
  EXPECT_EQ(on_sight_of("at = [10, 0, 0]", wall_at(9, 1.85)).back(), "phantom through_wall");
}

TEST(Judge, NamesNoCauseThatIsUntrue) {
  // Unlit, ranges end at 15 m. Light would show the target in the open, and not behind a wall.
  EXPECT_EQ(on_sight_of("at = [25, 0, 0], light = 0").back(), "phantom too_dark");
  EXPECT_EQ(on_sight_of("at = [25, 0, 0], light = 0", wall_at(9, 3)).back(), "phantom beyond_range");
  // With its legs hidden, it is not in plain view.
  EXPECT_EQ(on_sight_of("at = [10, 0, 0]", wall_at(9, 0.8))[1], "wrong_grade partly_covered");
  // The alert zones end at 30 m, and the body reaches across that.
  EXPECT_EQ(on_sight_of("at = [29.99, 0, 0]")[1], "wrong_grade zone_edge");
}

TEST(Judge, AHeldAnswerIsStaleOnlyIfItWasRightWhenGiven) {
  using enum Grade;
  const auto over_time = [](const std::string& player, const std::vector<Testimony>& testimony) {
    return rulings(Sense::kSight, player, wall_at(9, 1.7), testimony);
  };
  const std::string leaves = "at = [4, 0, 0], teleport = [{ time = 1, to = [-4, 0, 0] }]";
  const std::string comes = "at = [-4, 0, 0], teleport = [{ time = 1, to = [4, 0, 0] }]";
  EXPECT_THAT(over_time(leaves, {kAlert, kHolds, kAlert, kHolds}),
              ElementsAre("agreed", "stale", "phantom beyond_bearing", "phantom beyond_bearing"));
  EXPECT_THAT(over_time(comes, {kNone, kHolds, kNone, kHolds, kAlert}),
              ElementsAre("", "stale", "missed in_plain_view", "missed in_plain_view", "agreed"));
  EXPECT_THAT(over_time("at = [4, 0, 0], vanish = 1", {kAlert, kHolds, kAlert}),
              ElementsAre("agreed", "", "phantom no_such_agent"));
  EXPECT_THAT(over_time("at = [10, 0, 0], teleport = [{ time = 1, to = [-4, 0, 0] }]", {kAlert, kHolds}),
              ElementsAre("glimpse partly_covered", "glimpse partly_covered"));
}

//    .---.           The way round bends at (1.6, 1.2) and (2.4, 1.2): 4.8 m to (4, 0).
//  O' ### 'T  [  ]   The floor from x = 6 to 8 is an island.
TEST(Judge, FindsTheCausesOfHearing) {
  const auto on_sound_of = [](const std::string& player) {
    return on_each_grade(Sense::kHearing, player, R"(
        solids = [{ box = [[1.6, 0, -9], [2.4, 3, 1.2]] }]
        navmesh = [
          { polygon = [[-1, 0, -1], [-1, 0, 2], [1.6, 0, 2], [1.6, 0, -1]], count = 2, step = [3.4, 0, 0] },
          [[1.6, 0, 1.2], [1.6, 0, 2], [2.4, 0, 2], [2.4, 0, 1.2]],
          [[6, 0, -1], [6, 0, 1], [8, 0, 1], [8, 0, -1]],
        ])");
  };
  EXPECT_THAT(on_sound_of("at = [4, 0, 0], noise = 9"),
              ElementsAre("missed round_a_corner", "agreed", "wrong_grade longer_way_round"));
  EXPECT_THAT(on_sound_of("at = [1, 0, 0], noise = 9"),
              ElementsAre("missed in_the_open", "wrong_grade in_the_open", "agreed"));
  EXPECT_EQ(on_sound_of("at = [4, 0, 0], noise = 4.7995")[1], "borderline");
  EXPECT_EQ(on_sound_of("at = [4, 0, 0], noise = 4.798")[1], "phantom longer_way_round");
  EXPECT_EQ(on_sound_of("at = [4, 0, 0], noise = 3.9")[1], "phantom out_of_range");
  EXPECT_EQ(on_sound_of("at = [4, 0, 0]")[1], "phantom no_sound");
  EXPECT_EQ(on_sound_of("at = [7, 0, 0], noise = 20")[1], "phantom no_way_through");
  EXPECT_EQ(on_sound_of("at = [4, 0, -5], noise = 20")[1], "phantom off_navmesh");
}

// Over a wall 1.3 m high at x = 9, the guard sees what is above 1.27 m at x = 10: two of the outline's eight rows.
TEST(Exposure, BinsAPairByItsDistanceAndTheShareInView) {
  test::WarningList warnings;
  const Scenario scenario = test::scenario_from(scene_with("at = [10, 0, 0]", wall_at(9, 1.3), 1));
  const auto world = build_world(scenario, 0, false, warnings);
  const auto frames = make_patrol(*world, scenario, 0);
  const Workers workers;
  reference::Reference reference(*world, workers);
  const Frame& frame = frames->at(0);
  Answers answers;
  answers.update(frame, {{0}, {{0, 1, Grade::kAlert}}});
  Exposure exposure;
  count_exposure(exposure, sample_exposure(Truth(reference, Sense::kSight, frame), 1), answers);

  ASSERT_EQ(exposure.size(), 1U);
  EXPECT_THAT(exposure.begin()->first, testing::FieldsAre(10, 15, 1));
  EXPECT_THAT(exposure.begin()->second, testing::FieldsAre(1, 1, 0));
}

}  // namespace
}  // namespace sensebench
