#include "bench/scan/watch.hpp"

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include "bench/frames/surroundings.hpp"
#include "bench/reference/reference.hpp"
#include "core/base/error.hpp"
#include "tests/bench/scan/ground_site.hpp"

namespace sensebench::scan {
namespace {

/// The watch over a floor from (0, 0) to (20, 10).
struct WatchedYard : test::GroundSite {
  explicit WatchedYard(const std::string& keys, std::optional<Journey> journey = {}, std::size_t threads = 1)
      : GroundSite("level = 'none'\nnavmesh = [" + test::nav_rectangle(0, 0, 20, 10) + "]\n" + keys, threads),
        watch(watch_ground(site, ground, journey, monitor)) {}

  const StanceWatch& standing() const { return watch.value().of(Stance::kStanding); }
  const StanceWatch& crouching() const { return watch.value().of(Stance::kCrouching); }
  float share(float x, float z) const { return standing().shares[cell_near({x, 0, z})]; }

  std::optional<Watch> watch;
};

std::string one_wedge(double range_m, double angle_deg) {
  return fmt::format("sight.zones = [{{ range = {}, angle = {}, shape = 'wedge' }}]\n", range_m, angle_deg);
}

TEST(WatchedGround, IsNotCheckedWithoutAPlacedObserver) {
  EXPECT_FALSE(WatchedYard("place = [{ role = 'target', at = [1, 0, 1] }]").watch);
}

TEST(WatchedGround, ARegionRoundAGuardHasItsPointInsideIt) {
  const WatchedYard yard(one_wedge(4, 360) + "place = [{ at = [10, 0, 5] }]");
  ASSERT_EQ(yard.standing().unwatched.size(), 1);
  const Finding& ring = yard.standing().unwatched[0];
  EXPECT_NEAR(ring.size, 200 - 16 * std::numbers::pi, 2);
  EXPECT_GT(distance(ring.at, Vec3{10, 0, 5}), 6);
  EXPECT_EQ(ring.extent.size(), (Vec3{20, 0, 10}));
  EXPECT_EQ(yard.share(12, 5), 1);
}

//  O   |   .   The line from an eye at 1.6 m over a wall of 1.1 m, 5 m away, falls 0.1 m a metre. It reaches a
//  crouching
//              player's chest, at 0.667 m, after 9.33 m.
TEST(WatchedGround, ALowWallHidesOnlyACrouchingPlayer) {
  const WatchedYard yard(one_wedge(30, 360) +
                         "place = [{ at = [0, 0, 5] }]\n"
                         "solids = [{ polygon = [[5, 0, -9], [5, 1.1, -9], [5, 1.1, 19], [5, 0, 19]] }]");
  EXPECT_TRUE(yard.standing().unwatched.empty());
  ASSERT_EQ(yard.crouching().unwatched.size(), 1);
  EXPECT_NEAR(yard.crouching().unwatched[0].size, 43.3, 2.5);
}

TEST(WatchedGround, ASweepWatchesForTheTimeThatItsSineGives) {
  const WatchedYard yard(one_wedge(30, 60) + "place = [{ at = [0, 0, 5.25], sweep = 120, sweep_period = 10 }]");
  EXPECT_EQ(yard.watch->period_s, 10);
  EXPECT_NEAR(yard.share(10.25F, 5.25F), 1.0 / 3, 0.01) << "60 sin(t) is within 30 degrees for a third of the time";
}

TEST(WatchedGround, AThinFastBeamMissesNothingInItsArc) {
  for (const char* period : {"1.1", "0.01"}) {
    const WatchedYard yard(one_wedge(30, 0.1) + "place = [{ at = [0, 0, 5], sweep = 80, sweep_period = " + period +
                           " }]");
    for (CellId cell = 0; cell < yard.ground.cells.size(); ++cell) {
      const Vec3d at = widen(yard.ground.cells[cell].anchor.point);
      const double off_deg = std::atan2(std::abs(at.z - 5), at.x) * 180 / std::numbers::pi;
      if (std::abs(off_deg - 40) < 0.2) continue;
      ASSERT_EQ(yard.standing().shares[cell] > 0, off_deg < 40) << at.x << ", " << at.z << " with " << period;
    }
  }
}

// The eye is 6 m above the chest. A flat zone that dips 45 degrees dips only atan(cos 45) = 35.3 degrees toward +X
// when the sweep has turned it 45 degrees aside.
TEST(WatchedGround, TheCornersOfATiltedZoneReachFurtherThanItsMiddle) {
  for (const std::string period : {"4", "0.01"}) {
    const WatchedYard yard(
        "sight.zones = [{ range = 30, angle = 90, vertical_angle = 4 }]\n"
        "place = [{ at = [0.25, 5.6, 5.25], gaze = [1, -1, 0], sweep = 90, sweep_period = " +
        period + " }]");
    EXPECT_GT(yard.share(8.25F, 5.25F), 0) << "36.9 degrees down";
    EXPECT_EQ(yard.share(10.25F, 5.25F), 0) << "31 degrees down";
  }
}

TEST(WatchedGround, AThinBeamThatIsCarriedSidewaysMissesNothing) {
  const WatchedYard yard(one_wedge(30, 0.1) + "place = [{ route = [[0, 0, 0], [12, 0, 0]], gaze = [0, 0, 1] }]");
  EXPECT_NEAR(yard.standing().unwatched_m2, 80, 1e-3);
}

TEST(WatchedGround, AWholeRoundCountsWithItsWaits) {
  // A lap is 18 s there, 18 s back and a wait of 24 s at the far end.
  const WatchedYard yard(one_wedge(1, 360) +
                         "place = [{ route = [[1, 0, 5.25], [19, 0, 5.25]], speed = 1, wait = [0, 24] }]");
  EXPECT_NEAR(yard.watch->period_s, 60, 1e-6);
  EXPECT_NEAR(yard.share(10.25F, 5.25F), 4.0 / 60, 0.01);
  EXPECT_NEAR(yard.share(19.25F, 5.25F), 25.5 / 60, 0.01);
}

TEST(WatchedGround, PeriodsThatNeverMeetAgainMeetInEveryPhase) {
  const WatchedYard yard(one_wedge(5, 2) +
                         "place = [{ route = [[0, 0, 0], [20, 0, 0]], speed = 10, gaze = [0, 0, 1], sweep = 90, "
                         "sweep_period = 4.001 }]");
  EXPECT_NEAR(yard.standing().unwatched_m2, 100, 1e-3);
}

TEST(WatchedGround, FollowsDoorsAndBlockersHoweverLateTheyMove) {
  const std::string guard = one_wedge(30, 360) + "place = [{ at = [0, 0, 5] }]\n";
  const std::string door = guard + "solids = [{ group = 'Door', box = [[9.9, 0, -9], [10.1, 3, 19]] }]\n";
  const auto behind = [](const std::string& keys) { return WatchedYard(keys).share(15, 5); };
  EXPECT_EQ(behind(door + "doors = [{ groups = ['Door'] }]"), 0);
  EXPECT_NEAR(behind(door + "doors = [{ groups = ['Door'], period = 30 }]"), 0.5, 0.01);
  EXPECT_GT(behind(door + "doors = [{ groups = ['Door'], toggle = [90000, 90000.001] }]"), 0);
  EXPECT_EQ(behind(guard + "blockers = [{ box = [1, 4, 4], at = [10, 2, 5] }]"), 0);
  EXPECT_NEAR(behind(guard + "blockers = [{ box = [0.01, 4, 4], route = [[10, 2, -3], [10, 2, 13]] }]"), 0.75, 0.01);
}

TEST(WatchedGround, DarknessAndFoliageShortenTheRange) {
  const std::string guard = one_wedge(20, 360) + "place = [{ at = [0, 0, 5.25] }]\n";
  const WatchedYard dark(guard + "light.points = [{ at = [15, 1, 5.25], range = 2, intensity = 5 }]");
  EXPECT_EQ(dark.share(5.75F, 5.25F), 1);
  EXPECT_EQ(dark.share(6.25F, 5.25F), 0);
  EXPECT_EQ(dark.share(15.25F, 5.25F), 1);
  const WatchedYard hedged(guard +
                           "solids = [{ group = 'Hedge', box = [[3, 0, -9], [3.2, 3, 19]] }]\n"
                           "materials = [{ groups = ['Hedge'], sight = 0.5, walk = true }]");
  EXPECT_EQ(hedged.share(9.75F, 5.25F), 1);
  EXPECT_EQ(hedged.share(10.25F, 5.25F), 0);
}

TEST(WatchedGround, PlacedBodiesHideGroundButItsCellsDoNotHideEachOther) {
  const WatchedYard yard(one_wedge(30, 360) +
                         "sight.bodies = ['player', 'guard']\n"
                         "place = [{ at = [0, 0, 5.25] }, { role = 'target', at = [5, 0, 5.25] }]");
  EXPECT_EQ(yard.share(15.25F, 5.25F), 0);
  EXPECT_EQ(yard.share(15.25F, 8.25F), 1);
}

TEST(WatchedGround, RoundsOfManyHoursAreRefused) {
  EXPECT_THAT([] { return WatchedYard("place = [{ route = [[0, 0, 0], [9, 0, 0]], wait = 1e5 }]").watch; },
              testing::ThrowsMessage<Error>(testing::HasSubstr("shorten the longest route")));
}

constexpr Journey kAcrossTheYard{{1, 0, 1}, {19, 0, 1}};

TEST(UnseenWays, GoRoundWhatIsWatched) {
  const WatchedYard yard(one_wedge(6, 360) + "place = [{ at = [10, 0, 1] }]", kAcrossTheYard);
  const UnseenWay& way = yard.standing().way.value();
  ASSERT_TRUE(way.exists());
  EXPECT_EQ(way.corners.front(), kAcrossTheYard.from);
  EXPECT_EQ(way.corners.back(), kAcrossTheYard.to);
  const double shortest_m = 2 * std::sqrt(81 - 36) + 2 * 6 * std::asin(6.0 / 9);  // Two tangents and an arc.
  EXPECT_GT(way.length_m, shortest_m - 0.01);
  EXPECT_LT(way.length_m, shortest_m * 1.1);
}

TEST(UnseenWays, AreCutByABeamThatPassesBetweenTheCells) {
  const WatchedYard yard(one_wedge(30, 1) + "place = [{ at = [10, 0, -10], gaze = [0, 0, 1] }]", kAcrossTheYard);
  EXPECT_NEAR(yard.standing().unwatched_m2, 200, 1e-3) << "the beam is 0.35 m wide at most, about a grid line";
  EXPECT_FALSE(yard.standing().way->exists());
  EXPECT_FALSE(yard.standing().way->start_watched);
}

TEST(UnseenWays, MayNeedACrouch) {
  const WatchedYard yard(
      one_wedge(30, 40) +
          "place = [{ at = [10, 0, -30], gaze = [0, 0, 1] }, { at = [10, 0, 12], gaze = [0, 0, -1] }]\n"
          "solids = [{ box = [[0, 0, 3], [20, 1.1, 3.1]] }]",
      kAcrossTheYard);
  EXPECT_FALSE(yard.standing().way->exists());
  EXPECT_NEAR(yard.crouching().way->length_m, 18, 1e-4);
}

TEST(UnseenWays, SayWhatIsWrongWithAnEnd) {
  const std::string guard = one_wedge(3, 360) + "place = [{ at = [19, 0, 2] }]";
  const UnseenWay way = WatchedYard(guard, kAcrossTheYard).standing().way.value();
  EXPECT_TRUE(way.goal_watched && !way.start_watched && !way.exists());
  EXPECT_THAT([&] { return WatchedYard(guard, Journey{{1, 0, 1}, {30, 0, 1}}).watch; },
              testing::ThrowsMessage<Error>(testing::HasSubstr("--to is 30,0,1, over 2 m from any floor")));
}

TEST(WatchedGround, AgreesWithTheReferenceOnAnyNumberOfThreads) {
  const std::string keys = R"(
    tick_hz = 60
    ticks = 720
    solids = [{ box = [[6, 0, 4], [7, 3, 7]] }, { box = [[12, 0, 2], [12.3, 1.2, 6]] },
              { group = "Door", box = [[16, 0, 0], [16.1, 3, 10]] }, { group = "Hedge", box = [[3, 0, 6], [3.3, 2, 10]] }]
    doors = [{ groups = ["Door"], period = 6 }]
    materials = [{ groups = ["Hedge"], sight = 0.6 }]
    blockers = [{ sphere = 3, see_through = 1, route = [[9, 1, 2], [9, 1, 8]], speed = 1 }]
    light = { ambient = 0.4, points = [{ at = [14, 2, 8], range = 8 }] }
    place = [{ route = [[2, 0, 2], [11, 0, 2]], sweep = 50 }, { at = [14, 3, 9], gaze = [1, -1, -2], sweep = 90, sweep_period = 3 }]
    [sight]
    aim_points = [[0, 1.2, 0], "eye", [0.3, 0.5, 0]]
    min_points = 2
    zones = [{ range = 9, angle = 70, vertical_angle = 50 }, { range = 1, angle = 360, through_walls = true }])";
  const WatchedYard yard(keys);
  EXPECT_EQ(yard.crouching().shares, WatchedYard(keys, {}, 3).crouching().shares);

  constexpr CellId kEvery = 7;
  constexpr std::uint32_t kTickStep = 2;
  reference::Reference truth(*yard.world, yard.workers);
  const std::unique_ptr<FrameSource> frames = make_patrol(*yard.world, yard.scenario, 0);
  std::vector<double> shares(yard.ground.cells.size());
  for (std::uint32_t tick = 0; tick < frames->ticks(); tick += kTickStep) {
    const Frame& frame = frames->at(tick);
    for (CellId cell = 0; cell < shares.size(); cell += kEvery) {
      Agent player{
          .id = 9, .kind = kPlayerKind, .feet = yard.ground.cells[cell].anchor.point, .height_m = kCrouchHeightM};
      player.eye = eye_of(player, *yard.world);
      player.light = light_on(player, yard.scenario.lighting, *yard.world, frame.open_doors);
      const auto sees = [&](const Agent& guard) { return truth.sight().grade({guard, player, frame}) != Grade::kNone; };
      if (std::ranges::any_of(frame.observers, sees)) shares[cell] += 1.0 * kTickStep / frames->ticks();
    }
  }
  int unwatched = 0;
  int only_in_passing = 0;
  for (CellId cell = 0; cell < shares.size(); cell += kEvery) {
    const float share = yard.crouching().shares[cell];
    EXPECT_NEAR(share, shares[cell], 0.02) << cell;
    EXPECT_FALSE(share == 0 && shares[cell] > 0) << cell;
    unwatched += share == 0 ? 1 : 0;
    only_in_passing += share > 0 && shares[cell] == 0 ? 1 : 0;
  }
  EXPECT_THAT(unwatched, testing::AllOf(testing::Gt(15), testing::Lt(100))) << "of 115";
  EXPECT_LT(only_in_passing, 5);
}

}  // namespace
}  // namespace sensebench::scan
