#include "bench/jobs/validation.hpp"

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "bench/jobs/comparison.hpp"
#include "tests/support/faulty_sensors.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

using test::Fault;
using testing::HasSubstr;

Casebook book_of_one(const std::string& name) {
  static const Casebook built_in = read_casebook();
  Casebook book = built_in;
  book.cases = choose_cases(std::move(book.cases), {.filter = name});
  return book;
}

Validation validate_one(const Casebook& book, const SensorSpec& sensor) {
  test::WarningList warnings;
  return validate(book, std::span(&sensor, 1), warnings);
}

/// What `run` would make of the sensor in this scenario.
Score score_in(const Scenario& scenario, const SensorSpec& sensor) {
  test::WarningList warnings;
  const std::span sensors(&sensor, 1);
  const Scene scene = load_scene(scenario, 0, any_hears(sensors), warnings);
  Findings findings;
  const Comparison comparison = measure_sensors("case", scenario, scene, sensors, JudgingOptions{}, findings, warnings);
  return comparison.rows.front().score.value();
}

struct PlantedFault {
  Sense sense;
  Fault fault;
  std::string caught_by;
  Verdict verdict;
  std::string cause;
};

std::vector<PlantedFault> planted_faults() {
  using enum Sense;
  using enum Fault;
  using enum Verdict;
  return {
      {kSight, kRayFromTheFeet, "kerb", kMissed, "low_obstacle"},
      {kSight, kFlattenedRay, "ledge", kMissed, "height_difference"},
      {kSight, kRayOvershoots, "wall-behind-target", kMissed, "in_plain_view"},
      {kSight, kCulledBackFaces, "one-sided-wall", kPhantom, "through_wall"},
      {kSight, kCloseRangeOverridesWalls, "close-behind-wall", kPhantom, "through_wall"},
      {kSight, kHalfAngle, "angle-90", kMissed, "zone_edge"},
      {kSight, kDoubleAngle, "angle-270", kGlimpse, "zone_edge"},
      {kSight, kIgnoresPitch, "pitch", kPhantom, "beyond_elevation"},
      {kSight, kIgnoresCrouch, "crouch", kGlimpse, "partly_covered"},  // The crown shows over the crate.
      {kSight, kIgnoresLight, "darkness", kPhantom, "too_dark"},
      {kSight, kIgnoresLight, "darkness", kWrongGrade, "too_dark"},
      {kSight, kEndlessWedge, "wedge-height", kPhantom, "beyond_elevation"},
      {kSight, kHighestZoneWins, "zone-order", kWrongGrade, "in_plain_view"},
      {kSight, kAnyPointWillDo, "min-points", kGlimpse, "partly_covered"},
      {kSight, kSilentOverflow, "full-buffer", kMissed, "in_plain_view"},
      {kSight, kKeepsRemovedTargets, "target-removed", kPhantom, "no_such_agent"},
      {kSight, kStaleCache, "teleport", kPhantom, "through_wall"},
      {kSight, kDoorsStayOpen, "door", kPhantom, "through_wall"},
      {kSight, kIgnoresLayers, "id-reused", kPhantom, "not_sensed"},
      {kSight, kPerceivesItself, "not-itself", kPhantom, "not_sensed"},
      {kSight, kNoVerticalAngle, "vertical-angle", kPhantom, "beyond_elevation"},
      {kSight, kLevelVerticalAngle, "vertical-angle-pitched", kPhantom, "beyond_elevation"},
      {kSight, kNoKeepRange, "keep-range", kMissed, "lose_sight_early"},
      {kSight, kNoKeepAngle, "keep-angle", kMissed, "lose_sight_early"},
      {kSight, kGainsWhereItKeeps, "keep-range", kPhantom, "gained_in_keep_zone"},
      {kSight, kKeepsForEver, "keep-interrupted", kPhantom, "gained_in_keep_zone"},
      {kSight, kKeepsAcrossReusedIds, "keep-id-reused", kPhantom, "gained_in_keep_zone"},
      {kSight, kNearSenseNeedsALine, "near-sense", kMissed, "near_sense"},
      {kSight, kAimsAtAStandingEye, "aim-at-eye", kGlimpse, "partly_covered"},  // The stooper's crown shows.
      {kSight, kSeesThroughBodies, "bodies", kPhantom, "through_body"},
      {kSight, kEveryBodyBlocks, "bodies", kMissed, "behind_body"},
      {kSight, kOwnBodyBlocks, "own-bodies", kMissed, "in_plain_view"},
      {kSight, kSeesThroughBlockers, "inside-a-blocker", kPhantom, "through_blocker"},
      {kSight, kBlockersAreBoxes, "blocker-shapes", kMissed, "zone_edge"},  // The feet are below the cone.
      {kSight, kBlockersStandStill, "blocker-moves", kPhantom, "through_blocker"},
      {kSight, kBlockersNeverTurn, "blocker-turns", kPhantom, "through_blocker"},
      {kSight, kBlockersTurnBackward, "blocker-turns", kPhantom, "through_blocker"},
      {kSight, kSmokeIsSolid, "smoke", kMissed, "behind_smoke"},
      {kSight, kCloudsDoNotAddUp, "smoke", kPhantom, "through_smoke"},
      {kSight, kPartialWallsStopAll, "hedge", kMissed, "behind_material"},
      {kSight, kPartialWallsAreClear, "material-order", kPhantom, "through_material"},
      {kSight, kPartialWallsAreClear, "paper-door", kWrongGrade, "through_material"},
      {kSight, kCountsGroups, "wall-merging", kPhantom, "through_material"},
      {kSight, kOnePool, "wall-pools", kPhantom, "through_material"},
      {kSight, kNeverCountsGroups, "count-groups", kMissed, "behind_material"},
      {kSight, kOneRuleForWalls, "own-blockers-and-materials", kMissed, "behind_material"},
      {kSight, kStaleCache, "waits", kPhantom, "lose_sight_late"},
      {kSight, kIgnoresCrouch, "stances", kPhantom, "through_wall"},
      {kHearing, kPartialPathAccepted, "partial-path", kPhantom, "no_way_through"},
      {kHearing, kPartialPathAccepted, "sealed-room", kPhantom, "no_way_through"},
      {kHearing, kCappedBySight, "beyond-sight", kMissed, "in_the_open"},
      {kHearing, kNeverDirect, "open-window", kMissed, "in_the_open"},
      {kHearing, kNeverRoundACorner, "round-a-corner", kMissed, "round_a_corner"},
      {kHearing, kPathCutShort, "winding-way", kPhantom, "longer_way_round"},
      {kHearing, kSnapsThroughWalls, "thin-wall", kPhantom, "no_way_through"},
      {kHearing, kSnapsThroughWalls, "low-ceiling", kPhantom, "no_way_through"},
      {kHearing, kDrifts, "drift", kWrongGrade, "round_a_corner"},
      {kHearing, kSoundsLinger, "sound-ends", kPhantom, "no_sound"},
      {kHearing, kStaleCache, "door", kPhantom, "no_way_through"},
      {kHearing, kDoorsStayOpen, "door-detour", kWrongGrade, "longer_way_round"},
      {kHearing, kIgnoresLayers, "layers", kPhantom, "not_sensed"},
      {kHearing, kPerceivesItself, "not-itself", kPhantom, "not_sensed"},
      {kHearing, kPartialWallsStopAll, "muffled", kMissed, "muffled"},
      {kHearing, kOneWallAtMost, "muffled", kPhantom, "too_muffled"},
      {kHearing, kCountsEveryWall, "max-walls", kMissed, "muffled"},
      {kHearing, kNeverCountsGroups, "count-groups", kMissed, "muffled"},
      {kHearing, kIgnoresMaterials, "soundproof", kPhantom, "through_wall"},
      {kHearing, kMuffledGoesStraight, "through-or-round", kMissed, "round_a_corner"},
      {kHearing, kOneRuleForWalls, "through-or-round", kWrongGrade, "muffled"},
      {kHearing, kAlwaysRoundCorners, "round-corners-off", kPhantom, "through_wall"},
      {kHearing, kIgnoresAcuity, "acuity", kMissed, "listener_range"},
      {kHearing, kIgnoresMaxRange, "hearing-cap", kPhantom, "out_of_range"},
      {kHearing, kCapsBeforeAcuity, "hearing-cap", kPhantom, "out_of_range"},
      {kHearing, kHearsOnlyTargets, "sound-times", kMissed, "in_the_open"},
      {kHearing, kHearsOnlyTargets, "noisy-observer", kMissed, "in_the_open"},
      {kHearing, kIgnoresLayers, "sound-layers", kPhantom, "not_sensed"},
      {kHearing, kEmittersMustStand, "sound-aloft", kMissed, "round_a_corner"},
      {kHearing, kEmittersAtEyeHeight, "sound-on-the-floor", kPhantom, "through_wall"},
  };
}

TEST(PlantedFaults, TheSensorsPassEveryCaseWithoutThem) {
  for (const Sense sense : {Sense::kSight, Sense::kHearing}) {
    const Validation validation = validate_one(read_casebook(), test::faulty_sensor(sense, Fault::kNone));
    EXPECT_GE(validation.trials.size(), 20U);
    EXPECT_THAT(validation.findings().failures, testing::IsEmpty());
    EXPECT_THAT(validation.findings().errors, testing::IsEmpty());
  }
}

TEST(PlantedFaults, EachFailsItsCaseAndGetsItsVerdictAndCause) {
  for (const PlantedFault& planted : planted_faults()) {
    SCOPED_TRACE(planted.caught_by + ", " + std::string(name_of(planted.sense)));
    const Casebook book = book_of_one(planted.caught_by);
    const SensorSpec sensor = test::faulty_sensor(planted.sense, planted.fault);
    EXPECT_THAT(validate_one(book, sensor).findings().failures, testing::ElementsAre(HasSubstr(planted.caught_by)));

    Scenario scenario = read_conformance_case(book.cases.front()).scenario;
    scenario.repetitions = 1;
    std::vector<std::string> causes;
    for (const auto& [kind, count] : score_in(scenario, sensor).causes) {
      if (kind.first == planted.verdict) causes.emplace_back(name_of(kind.second));
    }
    EXPECT_THAT(causes, testing::ElementsAre(planted.cause));
  }
}

/// The lines with which `run` would start, if the sensor were a plug-in that claims to be exact.
std::string diagnosis_of(const PlantedFault& planted) {
  SensorSpec sensor = test::faulty_sensor(planted.sense, planted.fault);
  sensor.strategy = "./faulty";
  sensor.factory.claim = Claim::kExact;
  Scenario scenario = read_conformance_case(book_of_one(planted.caught_by).cases.front()).scenario;
  scenario.repetitions = 1;
  test::WarningList warnings;
  const Scene scene = load_scene(scenario, 0, planted.sense == Sense::kHearing, warnings);
  Findings findings;
  measure_sensors("case", scenario, scene, std::span(&sensor, 1), JudgingOptions{.diagnosis = true}, findings,
                  warnings);
  return fmt::to_string(fmt::join(findings.diagnoses, "\n"));
}

TEST(PlantedFaults, TheDiagnosisNamesEachThatHasAHypothesisAndGivesACauseForAll) {
  const std::map<std::pair<Fault, std::string>, std::string> words{
      {{Fault::kRayFromTheFeet, "kerb"}, "the ray starts at the feet"},
      {{Fault::kFlattenedRay, "ledge"}, "the ray is level"},
      {{Fault::kCulledBackFaces, "one-sided-wall"}, "the backs of faces"},
      {{Fault::kIgnoresPitch, "pitch"}, "the gaze is flattened"},
      {{Fault::kIgnoresCrouch, "crouch"}, "a crouch is ignored"},
      {{Fault::kIgnoresLight, "darkness"}, "the dark factor is"},
      {{Fault::kEndlessWedge, "wedge-height"}, "there is no wedge height"},
      {{Fault::kAnyPointWillDo, "min-points"}, "to see a target"},
      {{Fault::kDoorsStayOpen, "door"}, "shut doors stop nothing"},
      {{Fault::kIgnoresLayers, "id-reused"}, "it sees every layer"},
      {{Fault::kNoVerticalAngle, "vertical-angle"}, "there is no vertical angle"},
      {{Fault::kNoKeepRange, "keep-range"}, "there is no lose-sight range"},
      {{Fault::kNoKeepAngle, "keep-angle"}, "there is no lose-sight angle"},
      {{Fault::kNearSenseNeedsALine, "near-sense"}, "no target is sensed through walls"},
      {{Fault::kSeesThroughBodies, "bodies"}, "it sees through other agents' bodies"},
      {{Fault::kEveryBodyBlocks, "bodies"}, "other agents' bodies stop the ray"},
      {{Fault::kSeesThroughBlockers, "inside-a-blocker"}, "blockers stop no ray"},
      {{Fault::kBlockersAreBoxes, "blocker-shapes"}, "round blockers count as boxes"},
      {{Fault::kBlockersNeverTurn, "blocker-turns"}, "blockers do not turn"},
      {{Fault::kSmokeIsSolid, "smoke"}, "any smoke stops the ray"},
      {{Fault::kPartialWallsStopAll, "hedge"}, "materials stop the ray as walls do"},
      {{Fault::kPartialWallsAreClear, "material-order"}, "materials do not shorten the range"},
      {{Fault::kOneWallAtMost, "muffled"}, "at most 1 wall muffles a sound"},
      {{Fault::kIgnoresMaterials, "soundproof"}, "every material muffles alike"},
      {{Fault::kIgnoresAcuity, "acuity"}, "for dog, the acuity is 1, not 2"},
      {{Fault::kIgnoresMaxRange, "hearing-cap"}, "there is no greatest range"},
  };
  std::size_t named = 0;
  for (const PlantedFault& planted : planted_faults()) {
    SCOPED_TRACE(planted.caught_by);
    const std::string diagnosis = diagnosis_of(planted);
    EXPECT_THAT(diagnosis, HasSubstr("the commonest cause is "));
    const auto expected = words.find({planted.fault, planted.caught_by});
    if (expected == words.end()) continue;
    EXPECT_THAT(diagnosis.substr(0, diagnosis.find('\n')), HasSubstr(expected->second));
    ++named;
  }
  EXPECT_GE(named, words.size());
}

TEST(PlantedFaults, CoarsePositionsShowOnlyFarFromTheOrigin) {
  const SensorSpec sensor = test::faulty_sensor(Sense::kSight, Fault::kCoarsePositions);
  EXPECT_THAT(validate_one(book_of_one("range"), sensor).findings().failures,
              testing::ElementsAre(HasSubstr("moved by 5,000 m")));
}

// It drifts by 0.5 mm a tick, and the grade holds until 0.2 m. A sound with 1 cm to spare is lost after tick 20.
TEST(Validation, HoldsEveryStrategyToADistance) {
  Casebook book = book_of_one("drift");
  book.cases.front().settings.set("ticks", Setting::of_number(30, "the test"));
  EXPECT_THAT(
      validate_one(book, test::faulty_sensor(Sense::kHearing, Fault::kDrifts)).findings().failures,
      testing::ElementsAre(HasSubstr("the way is 4.8 m long, and a sound with a range of 4.81 m is not heard")));
}

TEST(Validation, AListedFailureExcusesOnlyAnApproximateStrategy) {
  Casebook book = book_of_one("kerb");
  book.known_failures = {{"the test", "faulty", "kerb", "its eyes are in its feet"}};
  SensorSpec sensor = test::faulty_sensor(Sense::kSight, Fault::kRayFromTheFeet);
  for (const char* spec : {"faulty", "faulty:rays=2", "./build/faulty"}) {
    sensor.strategy = spec;
    EXPECT_EQ(validate_one(book, sensor).trials.at(0).standing, Standing::kKnown) << spec;
  }
  sensor.factory.claim = Claim::kExact;
  EXPECT_EQ(validate_one(book, sensor).trials.at(0).standing, Standing::kFailed);

  const Findings cured = validate_one(book, test::faulty_sensor(Sense::kSight, Fault::kNone)).findings();
  EXPECT_THAT(cured.notes, testing::ElementsAre("faulty passes kerb, and is listed as failing it"));
}

TEST(Validation, AStrategyThatBreaksDownIsAnErrorAndAYardstickIsNotJudged) {
  SensorSpec sensor{.strategy = "brittle"};
  sensor.factory.make = [](const World&, const Workers&) -> std::unique_ptr<Strategy> {
    throw StrategyFailure("it crashed");
  };
  EXPECT_THAT(validate_one(book_of_one("kerb,ledge"), sensor).findings().errors,
              testing::ElementsAre("brittle (kerb): it crashed"));
  sensor.factory.claim = Claim::kYardstick;
  EXPECT_THAT(validate_one(book_of_one("kerb"), sensor).findings().errors,
              testing::ElementsAre(HasSubstr("nothing was judged")));
}

}  // namespace
}  // namespace sensebench
