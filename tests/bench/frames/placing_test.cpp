#include "bench/frames/placing.hpp"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "bench/scenario/play_spec.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace sensebench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

//  +----------+--------+-------+
//  | balcony  |        |       |   The yard is at y = 1, from x = 0 to 30 and z = 0 to 10. The balcony is at y = 4,
//  | 0 to 6   |      door      |   a kerb of 0.3 m is at x = 9, and a wall at x = 15 has a door from z = 4 to 6.
//  +----------+--------+-------+   A ramp rises from x = 30 to y = 3 at x = 40.
constexpr const char* kBalconyYard = R"(level = "none"
agents = 0
doors = [{ groups = "Gate" }]
kinds.drone.sight.eye_height = 0
solids = [{ group = "Yard", box = [0, 0.8, 0, 30, 1, 10] }, { group = "Balcony", box = [0, 3.8, 0, 6, 4, 10] },
  { box = [15, 1, 0, 15.2, 4, 4] }, { box = [15, 1, 6, 15.2, 4, 10] }, { group = "Gate", box = [15, 1, 4, 15.2, 4, 6] },
  { group = "Kerb", box = [9, 1, 0, 9.3, 1.3, 10] }, { group = "Crate", box = [24, 1, 8, 25, 2, 9] },
  { group = "Ramp", polygon = [[30, 1, 0], [30, 1, 10], [40, 3, 10], [40, 3, 0]] }]
)";

struct PlacedYard {
  explicit PlacedYard(const std::string& keys) {
    const Scenario written = test::scenario_from(kBalconyYard + keys);
    scenario = placed_in(*build_world(written, 0, true, warnings), written, warnings);
  }

  test::WarningList warnings;
  Scenario scenario;
};

std::vector<std::string> route_warnings(const std::string& keys) {
  return PlacedYard("[[place]]\n" + keys).warnings.messages;
}

TEST(FloorHeights, APointTakesTheHeightOfItsOneFloor) {
  const Scenario scenario = PlacedYard(R"(crowd.near = [20, 5]
    place = [{ route = [[20, 5], [30, 7, 5], [35, 5]], teleport = [{ time = 1, to = [12, 2] }] },
             { at = [27.5, 1], count = 2, step = [10, 0, 0] }, { at = [14.9, 2] }])")
                                .scenario;
  EXPECT_EQ(scenario.crowd.near, (Vec3{20, 1, 5}));
  EXPECT_THAT(scenario.placements[0].route, ElementsAre(Vec3{20, 1, 5}, Vec3{30, 7, 5}, Vec3{35, 2, 5}));
  EXPECT_EQ(scenario.placements[0].jumps[0].to, (Vec3{12, 1, 2}));
  EXPECT_EQ(scenario.placements[2].route[0], (Vec3{37.5F, 2.5F, 1})) << "each copy finds its own floor";
  EXPECT_EQ(scenario.placements[3].route[0], (Vec3{14.9F, 1, 2})) << "nearer to a wall than the navmesh comes";
  EXPECT_THAT(PlacedYard("play = { game = 'stealth', goals = [[35, 5]] }").scenario.play->stealth.goals,
              ElementsAre(Vec3{35, 2, 5}));
}

TEST(FloorHeights, ARouteKeepsToFloorsThatAreJoined) {
  EXPECT_EQ(PlacedYard("place = [{ route = [[3, 5], [8, 5]] }]").scenario.placements[0].route[0].y, 1);
  EXPECT_EQ(PlacedYard("place = [{ route = [[3, 5], [3, 4, 8]] }]").scenario.placements[0].route[0].y, 4);
  EXPECT_THAT(test::error_of([] { PlacedYard{"place = [{ route = [[3, 5], [3, 8]] }]"}; }), HasSubstr("y = 1 and 4"));
}

TEST(FloorHeights, SeveralFloorsOrNoneAreAnError) {
  const auto error = [](const std::string& keys) { return test::error_of([&] { PlacedYard{keys}; }); };
  EXPECT_THAT(error("place = [{ name = 'bob', at = [3, 5] }]"),
              AllOf(HasSubstr("s.toml:9: place["), HasSubstr("(bob) has the point [3, 5], where there are floors at "
                                                             "y = 1 and 4; say which, as in [3, 1, 5]")));
  EXPECT_THAT(error("crowd.near = [20, 12]"), HasSubstr("crowd.near has the point [20, 12], where there is no floor"));
  EXPECT_THAT(error("place = [{ at = [15.1, 2] }]"), HasSubstr("no floor")) << "inside the wall";
  for (const char* keys : {"light.points = [{ at = [20, 5] }]", "blockers = [{ sphere = 1, at = [20, 5] }]",
                           "sounds = [{ at = [20, 5], range = 5, every = 1 }]"})
    EXPECT_THAT(error(keys), HasSubstr("only what stands on a floor may leave out its height"));
}

TEST(RouteCheck, NamesTheWallAndTheLeg) {
  EXPECT_THAT(route_warnings("route = [[12, 2], [20, 2]]"),
              ElementsAre(HasSubstr("from point 1 to point 2 runs through 'Wall' at [15, 1, 2]")));
  EXPECT_THAT(route_warnings("route = [[22, 8.5], [24, 5], [28, 8.5]]"),
              ElementsAre(HasSubstr("from point 3 back to point 1 runs through 'Crate' at [25, 1, 8.5]")));
  EXPECT_THAT(route_warnings("route = [[26, 1, 2], [28, -1, 2]]"),
              ElementsAre(HasSubstr("a floor or a ceiling, 'Yard',")));
  EXPECT_THAT(route_warnings("kind = 'drone'\nroute = [[12, 3, 2], [20, 3, 2]]"), ElementsAre(HasSubstr("'Wall'")));
}

TEST(RouteCheck, SaysHowFarARouteIsFromTheFloor) {
  EXPECT_THAT(route_warnings("route = [[18, 2.5, 2], [22, 2.5, 2]]"),
              ElementsAre(HasSubstr("floats 1.5 m over the floor at [20, 2.5, 2]")));
  EXPECT_THAT(route_warnings("route = [[3, 4, 2], [8, 4, 2]]"), ElementsAre(HasSubstr("floats 3.0 m")));
  EXPECT_THAT(route_warnings("route = [[20, 1, 8], [20, 1, 14]]"), ElementsAre(HasSubstr("no floor under it")));
  EXPECT_THAT(route_warnings("route = [[36, 1.2, 2], [36, 1.2, 6]]"), ElementsAre(HasSubstr("1.0 m under the floor")));
}

TEST(RouteCheck, PassesWhatCanBeWalkedOrIsNeverWalked) {
  for (const char* keys : {"route = [[7, 5], [29, 5]]",                             // The kerb and the shut door.
                           "route = [[30, 5], [39, 5]]",                            // The ramp.
                           "at = [20, 6, 2]",                                       // A camera.
                           "kind = 'drone'\nroute = [[12, 6, 2], [20, 6, 2]]",      // Over the wall.
                           "route = [[22, 8.5], [24, 5], [28, 8.5]]\nvanish = 6"})  // It would turn back at 6.2 s.
    EXPECT_THAT(route_warnings(keys), IsEmpty()) << keys;
}

TEST(RouteCheck, InAPlayOnlyTheWaypointsCount) {
  EXPECT_THAT(route_warnings("route = [[12, 2], [20, 2], [20, 3, 5]]\n[play]\ngame = 'stealth'"),
              ElementsAre(HasSubstr("point 3 of its route floats 2.0 m")));
}

}  // namespace
}  // namespace sensebench
