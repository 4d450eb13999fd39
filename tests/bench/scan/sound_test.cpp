#include "bench/scan/sound.hpp"

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "bench/jobs/probe.hpp"
#include "tests/bench/scan/ground_site.hpp"

namespace sensebench::scan {
namespace {

using test::GroundSite;
using test::nav_rectangle;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Optional;

/// A floor from (0, 0) to (20, 10), with more solids. Its navmesh is baked unless `keys` give one.
std::string sound_yard(const std::string& solids, const std::string& keys = "") {
  return "level = 'none'\nsolids = [{ group = 'Floor', box = [[0, 0, 0], [20, 0, 10]] }, " + solids + "]\n" + keys;
}

std::optional<std::vector<Finding>> gaps_in(const std::string& toml, std::size_t threads = 1) {
  GroundSite yard(toml, threads);
  return find_sound_gaps(yard.site, yard.monitor);
}

std::optional<std::vector<Finding>> leaks_in(const std::string& toml, std::size_t threads = 1) {
  GroundSite yard(toml, threads);
  return find_sound_leaks(yard.site, yard.monitor);
}

Grade probed_by_ear(const std::string& toml, const Finding& finding) {
  const GroundSite yard(toml);
  PairRow row;
  row.observer = finding.witness.value().observer;
  row.target = finding.witness.value().target;
  row.range_m = test_range_m(yard.scenario);
  const SensorSpec truth = choose_sensors(yard.scenario, {.hearing = {Spec::parse("reference", "")}}).at(0);
  return probe(*yard.world, yard.scenario, truth, std::span(&row, 1)).at(0).value().grade;
}

std::string one_navmesh() { return "navmesh = [" + nav_rectangle(0, 0, 20, 10) + "]\n"; }

TEST(SoundGaps, AWallBetweenEyeAndHeadHeightIsOneGap) {
  const std::string toml = sound_yard("{ group = 'Screen', box = [[12, 0, 0], [12.2, 1.7, 10]] }");
  const std::vector<Finding> gaps = gaps_in(toml).value();
  ASSERT_EQ(gaps.size(), 1);
  EXPECT_LT(distance(gaps[0].at, Vec3{12.1F, 0, 5}), 0.3F);
  EXPECT_NEAR(gaps[0].size, 9.4, 0.5) << "the bake keeps 0.3 m from each end";
  EXPECT_THAT(gaps[0].groups, ElementsAre("Screen"));
  EXPECT_EQ(probed_by_ear(toml, gaps[0]), Grade::kNone);
  EXPECT_EQ(gaps_in(toml, 3).value().at(0).witness->target, gaps[0].witness->target);
}

TEST(SoundGaps, ATallWallAShortWayRoundOrAStraightWayIsNoGap) {
  EXPECT_THAT(gaps_in(sound_yard("{ box = [[12, 0, 0], [12.2, 1.9, 10]] }")), Optional(IsEmpty()));
  EXPECT_THAT(gaps_in(sound_yard("{ box = [[12, 0, 0], [12.2, 1.7, 7]] }")), Optional(IsEmpty()));
  EXPECT_THAT(gaps_in(sound_yard("{ box = [[12, 0, 0], [12.2, 1, 10]] }")), Optional(IsEmpty()));
  EXPECT_THAT(gaps_in(sound_yard("{ box = [[12, 0, 0], [12.2, 1.7, 10]] }", "hearing.through_walls = 0.5")),
              Optional(IsEmpty()));
}

TEST(SoundGaps, WithNoStraightWayASeamInOpenFloorIsAGap) {
  const std::string toml = sound_yard(
      "", "hearing.direct = false\nnavmesh = [" + nav_rectangle(0, 0, 12, 10) + nav_rectangle(12.05, 0, 20, 10) + "]");
  const std::vector<Finding> gaps = gaps_in(toml).value();
  ASSERT_EQ(gaps.size(), 1);
  EXPECT_NEAR(gaps[0].size, 10, 0.01);
  EXPECT_THAT(gaps[0].groups, ElementsAre("Floor"));
  EXPECT_EQ(probed_by_ear(toml, gaps[0]), Grade::kNone);
}

//     O | T
//              The doorway is 0.5 m wide, so the bake closes it.
//       |
TEST(SoundGaps, ADoorwayThatTheBakeClosedShowsRoundItsCorner) {
  const std::string walls = "{ box = [[12, 0, 0], [12.2, 3, 4]] }, { box = [[12, 0, 4.5], [12.2, 3, 10]] }";
  const std::vector<Finding> gaps = gaps_in(sound_yard(walls)).value();
  ASSERT_EQ(gaps.size(), 1);
  EXPECT_LT(distance(gaps[0].at, Vec3{12.1F, 0, 4.25F}), 0.3F);
  EXPECT_EQ(probed_by_ear(sound_yard(walls), gaps[0]), Grade::kNone);
  EXPECT_THAT(gaps_in(sound_yard(walls + ", { box = [[12, 0, 4], [12.2, 1, 4.5]] }")), Optional(IsEmpty()))
      << "a window";
}

TEST(SoundLeaks, EachWallThatTheNavmeshCrossesIsOneLeakAndTheWorstIsFirst) {
  const std::string toml = sound_yard(
      "{ group = 'Thick', box = [[17, 0, 0], [18.5, 3, 10]] }, "
      "{ group = 'Sheet', polygon = [[8, 0, 0], [8, 3, 0], [8, 3, 10], [8, 0, 10]] }",
      "navmesh = [" + nav_rectangle(0, 0, 8, 10) + nav_rectangle(8, 0, 20, 10) + "]");
  const std::vector<Finding> leaks = leaks_in(toml).value();
  ASSERT_EQ(leaks.size(), 2);
  EXPECT_THAT(leaks[0].groups, ElementsAre("Sheet"));
  EXPECT_LT(distance(leaks[0].at, Vec3{8, 0, 5}), 0.3F);
  EXPECT_THAT(leaks[1].groups, ElementsAre("Thick"));
  EXPECT_LT(distance(leaks[1].at, Vec3{17.75F, 0, 5}), 0.3F);
  for (const Finding& leak : leaks) EXPECT_EQ(probed_by_ear(toml, leak), Grade::kAlert);
  EXPECT_EQ(leaks_in(toml, 3).value().at(1).witness->target, leaks[1].witness->target);
}

//  |-----|   The ends of the middle wall are buried in the other two.
TEST(SoundLeaks, WallsThatMeetAreOneLeakEach) {
  const std::string walls =
      "{ group = 'A', box = [[5, 0, 0], [5.2, 3, 10]] }, { group = 'B', box = [[14, 0, 0], [14.2, 3, 10]] }, "
      "{ group = 'C', box = [[5.1, 0, 4.9], [14.1, 3, 5.1]] }";
  std::vector<std::vector<std::string>> groups;
  const std::vector<Finding> leaks = leaks_in(sound_yard(walls, one_navmesh())).value();
  for (const Finding& leak : leaks) groups.push_back(leak.groups);
  EXPECT_THAT(groups, testing::UnorderedElementsAre(ElementsAre("A"), ElementsAre("B"), ElementsAre("C")));
}

TEST(SoundLeaks, APostABeamADoorAndANavmeshThatStopsAtTheWallAreNoLeaks) {
  const std::string wall = "{ group = 'W', box = [[12, 0, 0], [13, 3, 10]] }";
  EXPECT_THAT(leaks_in(sound_yard("{ box = [[12, 0, 5], [12.5, 3, 5.5]] }", one_navmesh())), Optional(IsEmpty()));
  EXPECT_THAT(leaks_in(sound_yard("{ box = [[12, 1.5, 0], [12.2, 3, 10]] }", one_navmesh())), Optional(IsEmpty()));
  EXPECT_THAT(leaks_in(sound_yard(wall, one_navmesh() + "doors = [{ groups = ['W'] }]")), Optional(IsEmpty()));
  EXPECT_THAT(leaks_in(sound_yard(wall, one_navmesh() + "curtains = ['W']")), Optional(IsEmpty()));
  EXPECT_THAT(
      leaks_in(sound_yard(wall, "navmesh = [" + nav_rectangle(0, 0, 12.4, 10) + nav_rectangle(13, 0, 20, 10) + "]")),
      Optional(IsEmpty()));
}

TEST(SoundScan, ACheckThatDoesNotApplyHasNoResult) {
  EXPECT_FALSE(leaks_in(sound_yard("")));
  EXPECT_FALSE(leaks_in(sound_yard("", one_navmesh() + "hearing.round_corners = false")));
  EXPECT_FALSE(gaps_in(sound_yard("", one_navmesh() + "hearing = false")));
}

TEST(SoundScan, GeneratedLevelsHaveNoGaps) {
  EXPECT_THAT(gaps_in("level = 'rooms:size=30:storeys=2'"), Optional(IsEmpty()));
  EXPECT_THAT(gaps_in("level = 'town:size=50'"), Optional(IsEmpty()));
}

//    S  |  L     The way is round the wall's end, at x = 10 and 10.5, z = 6.
//     \_|_/
TEST(SoundCarry, GoesStraightOrRoundAWallAsFarAsAGuardHears) {
  GroundSite yard(sound_yard("{ box = [[10, 0, 0], [10.5, 3, 6]] }",
                             "hearing.acuity = 0.5\nnavmesh = [" + nav_rectangle(0, 0, 10, 6) +
                                 nav_rectangle(10.5, 0, 20, 6) + nav_rectangle(0, 6, 20, 10) + "]"));
  const Carry carry = carry_sound(yard.site, yard.ground, {7, 0, 2}, 20, yard.monitor);
  const auto travel_m = [&](float x, float z) { return carry.travel_m[yard.cell_near({x, 0, z})]; };
  EXPECT_EQ(carry.reach_m, 10);
  EXPECT_NEAR(travel_m(2.25F, 2.25F), std::hypot(4.75, 0.25), 1e-4);
  EXPECT_NEAR(travel_m(12.25F, 3.25F), 5 + 0.5 + std::hypot(1.75, 2.75), 1e-4);
  EXPECT_TRUE(std::isinf(travel_m(11.25F, 0.25F)));
}

}  // namespace
}  // namespace sensebench::scan
