#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

class Exactness : public test::CommandTest {
 protected:
  /// Every exact strategy, and the example plug-in, must agree with the reference on all `pairs`: none is borderline.
  void expect_agreement(const std::string& scene, const std::string& sense, const std::string& pairs) const {
    folder_.write("scene.toml", "level = 'none'\nagents = 0\nticks = 1\nrepetitions = 1\n" + scene);
    const std::string example = (test::build_folder() / "tests/libexample.so").string();
    const std::string strategies = sense == "sight" ? "angle-ray,overlap-sphere,batched,coherent," + example
                                                    : "wavefront," + example + ":paths=shortest:exact=true";
    const test::Outcome outcome = sh("sensebench run scene.toml --" + sense + " '" + strategies + "'");
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const std::vector<test::CsvRow> results = rows("correctness.csv");
    EXPECT_EQ(results.size(), sense == "sight" ? 5U : 2U);
    for (const test::CsvRow& row : results) {
      EXPECT_THAT((std::vector{row.at("expected"), row.at("agreed"), row.at("borderline")}),
                  testing::ElementsAre(pairs, pairs, "0"))
          << row.at("strategy");
    }
  }
};

//  O____T____|__H    Eyes at the feet, and no navmesh under them: only the straight sound can arrive.
constexpr const char* kEarsOnTheFloor = R"(
  sight.eye_height = 0
  navmesh = [[[0, 0, 20], [0, 0, 24], [4, 0, 20]]]
  solids = [{ polygon = [[-1, 0, -5], [-1, 0, 5], [10, 0, 5], [10, 0, -5]] }, { box = [[6, 0, -5], [6.2, 3, 5]] }]
  place = [{ name = "guard", at = [0, 0, 0] }, { name = "near", role = "target", at = [4, 0, 1], noise = 20 },
           { name = "hidden", role = "target", at = [8, 0, 1], noise = 20 }])";

TEST_F(Exactness, ASoundGoesStraightAlongTheFloor) { expect_agreement(kEarsOnTheFloor, "hearing", "1"); }

TEST_F(Exactness, HearingThroughAWallAlongTheFloorIsNotBorderline) {
  folder_.write("scene.toml", std::string("level = 'none'\nagents = 0\nticks = 1\n") + kEarsOnTheFloor);
  ASSERT_EQ(sh("sensebench run scene.toml --hearing radius").exit_code, 0);
  EXPECT_EQ(rows("correctness.csv").at(0).at("phantom"), "1");
}

// The eye is 2.4 mm off the plane of a ramp, 24 m from feet that are on it.
TEST_F(Exactness, FeetOnARampAreSeenAtAGrazingAngle) {
  expect_agreement(R"(
    sight.aim_points = [[0, 0, 0]]
    solids = [{ polygon = [[17, 3, 9], [17, 6, 20], [20, 6, 20], [20, 3, 9]] }]
    place = [{ name = "guard", at = [38.30921, 0, 3.8756454], gaze = [-0.98, 0, 0.21] },
             { name = "player", role = "target", at = [18.453072, 5.280654, 17.362398] }])",
                   "sight", "1");
}

// The line passes 0.56 mm beneath the edge of a triangle 18 km wide.
TEST_F(Exactness, ALinePassesJustUnderAWideTriangle) {
  expect_agreement(R"(
    solids = [{ polygon = [[8667.370978, 1.429576, 2537.443711], [-8611.082692, 1.4, -2507.854971],
                           [28.144143, 5000, 14.79437]] }]
    place = [{ name = "guard", at = [35.010284, 0, 25.629778], gaze = [0, 0, -1] },
             { name = "player", role = "target", at = [34.24983, 0, 6.3929005] }])",
                   "sight", "1");
}

TEST_F(Exactness, HoldsForACrowdWithEyesAndAimPointsAtTheFeet) {
  const test::Outcome outcome =
      sh("sensebench run --agents 200 --targets 60 --ticks 12 --repetitions 1 --sight angle-ray,batched,coherent "
         "--hearing wavefront --set sight.eye_height=0 --set 'sight.aim_points=[[0,0,0],[0.3,0,0]]'");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  for (const test::CsvRow& row : rows("correctness.csv")) EXPECT_GT(std::stoi(row.at("agreed")), 100);
}

}  // namespace
}  // namespace sensebench
