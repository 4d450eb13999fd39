#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "bench/text/files.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

//  O  |  T      a wall 2 m long on a slab 3 m thick, in Unreal's raw coordinates and clockwise
TEST(CrowdGround, SoundGoesRoundAWallOnAClockwiseSlab) {
  const test::TempFolder folder;
  const std::string faces =
      "f -6 -2 -4 -8\nf -3 -1 -5 -7\nf -4 -3 -7 -8\nf -5 -1 -2 -6\nf -7 -5 -6 -8\nf -2 -1 -3 -4\n";
  folder.write("l.obj",
               "v -1500 -1500 -300\nv 1500 -1500 -300\nv -1500 1500 -300\nv 1500 1500 -300\n"
               "v -1500 -1500 0\nv 1500 -1500 0\nv -1500 1500 0\nv 1500 1500 0\n" +
                   faces +
                   "v -10 -100 0\nv 10 -100 0\nv -10 100 0\nv 10 100 0\n"
                   "v -10 -100 300\nv 10 -100 300\nv -10 100 300\nv 10 100 300\n" +
                   faces);
  folder.write("p.csv", "x,y,z,tx,ty,tz,range\n-3,0,0,3,0,0,10\n");
  const test::Outcome outcome =
      test::shell("sensebench probe --pairs p.csv --level l.obj --flip y --up z --scale 0.01", folder.path());
  const std::vector<test::CsvRow> rows = test::parse_csv(outcome.out);
  ASSERT_EQ(rows.size(), 1) << outcome.err;
  EXPECT_EQ(rows[0].at("grade"), "suspicious");
  // Past the wall's end with a margin of 0.3 m: 2 * hypot(2.6, 1.3) + 0.8, to within a voxel.
  EXPECT_NEAR(std::stod(rows[0].at("distance")), 6.61, 0.15);
}

TEST(CrowdGround, RunsAndPlaysSayHowMuchOfTheGroundTheyUse) {
  const test::TempFolder folder;
  folder.write("s.toml", R"(level = "none"
agents = [4]
ticks = 2
navmesh = [[[0,0,0], [0,0,10], [30,0,10], [30,0,0]], [[0,0,12], [0,0,22], [10,0,22], [10,0,12]]]
)");
  const std::string run = "sensebench run s.toml --sight batched --out r";
  const std::string first = "The crowd uses 300 of the 400 m² of walkable ground in none (75%)";
  EXPECT_THAT(test::shell(run, folder.path()).out,
              testing::AllOf(testing::HasSubstr(first), testing::HasSubstr("--set 'crowd.near=[")));
  EXPECT_THAT(read_file(folder / "r/run.json"), testing::HasSubstr("The crowd uses 300 of the 400"));
  EXPECT_THAT(test::shell(run + " --set 'crowd.near=[5,0,15]'", folder.path()).out,
              testing::HasSubstr("100 of the 400"));
  EXPECT_THAT(test::shell("sensebench simulate s.toml --set play.game=forage --seeds 1 --out p", folder.path()).out,
              testing::HasSubstr(first));
}

TEST(CrowdGround, IsThePlatformsOverALakeOfSlime) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const test::TempFolder folder;
  const test::Outcome outcome = test::shell(
      "sensebench inspect --json --scale 0.03125 '" + (test::outside_data() / "levels/trenchfold.obj").string() + "'",
      folder.path());
  // The slime is at y = -1.5, and a concrete apron slopes down to it.
  EXPECT_GT(nlohmann::json::parse(outcome.out).at("navmesh").at("crowd_bounds").at("min").at(1).get<double>(), -1.49);
}

}  // namespace
}  // namespace sensebench
