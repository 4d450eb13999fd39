#include <filesystem>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::HasSubstr;

class Units : public test::CommandTest {
 protected:
  Units() {
    std::filesystem::copy(test::source_folder() / "tests/levels/units", folder_ / ".");
    folder_.write("sight.csv", "x,y,z,fx,fy,fz,tx,ty,tz\n0,0,0,1,0,0,8,0,0\n");
    folder_.write("sound.csv", "x,y,z,tx,ty,tz,range\n-2,0,-6,2,0,-6,10\n-2,0,8,2,0,8,10\n");
  }

  nlohmann::json crowd_bounds(const std::string& words) const {
    const nlohmann::json found = inspected(words);
    EXPECT_EQ(found["warnings"], nlohmann::json::array());
    return found["navmesh"]["crowd_bounds"];
  }

  /// One rectangle on the ground, from (x0, z0) to (x1, z1).
  void write_navmesh(const std::string& name, double x0, double z0, double x1, double z1) const {
    folder_.write(name, fmt::format("v {0} 0 {1}\nv {0} 0 {3}\nv {2} 0 {3}\nv {2} 0 {1}\nf 1 2 3 4\n", x0, z0, x1, z1));
  }

  const std::string unreal_ = "--level unreal.obj --flip y --up z --scale 0.01 ";
};

TEST_F(Units, EveryCommandThatJudgesStopsOnALevelInCentimetres) {
  folder_.write("t.csv", "time,id,role,x,y,z,fx,fy,fz,sees\n0,a,observer,0,0,0,1,0,0,b\n0,b,target,8,0,0,1,0,0,\n");
  for (const std::string command : {"run --agents 5", "budget --agents 5", "gate --agents 5 --baseline b --update",
                                    "judge --trace t.csv", "probe --pairs sight.csv", "simulate stealth"}) {
    const test::Outcome outcome = program(command + " --level cm.obj");
    EXPECT_EQ(outcome.exit_code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("try --scale 0.01 ")) << command;
  }
}

//  O ----|---> T    the wall is at 5.5 m, or at 550 m if the file is in metres
TEST_F(Units, AnyScaleSettlesTheUnit) {
  const std::string probe = "probe --pairs sight.csv --level ";
  EXPECT_THAT(program(probe + "metres.obj").out, HasSubstr("reference,none"));
  EXPECT_THAT(program(probe + "cm.obj --scale 0.01").out, HasSubstr("reference,none"));
  const test::Outcome as_it_is = program(probe + "cm.obj --scale 1");
  EXPECT_THAT(as_it_is.out, HasSubstr("reference,alert"));
  EXPECT_EQ(as_it_is.err, "");
}

TEST_F(Units, EachDoubtTakesItsOwnFlag) {
  const std::string probe = "probe --pairs sight.csv --level unreal.obj";
  expect_refusal(program(probe), "try --up z --scale 0.01");
  expect_refusal(program(probe + " --scale 0.01"), "try --up z. If it is right as it is, add --up y");
  expect_refusal(program(probe + " --up z"), "add --scale 1");
  EXPECT_EQ(program(probe + " --scale 0.01 --up y").exit_code, 0);
}

TEST_F(Units, InitWritesTheKeysThatFit) {
  ASSERT_EQ(program("init a.toml --level unreal.obj").exit_code, 0);
  EXPECT_THAT(read_file(folder_ / "a.toml"), testing::AllOf(HasSubstr("\nscale = 0.01 "), HasSubstr("\nup = \"z\"")));
  EXPECT_EQ(program("run a.toml --sight batched --ticks 2").exit_code, 0);
}

//  ------+ +------   The wall's gap is at z = -7 to -10, and the mirrored navmesh has it at the other end.
TEST_F(Units, AMirroredNavMeshIsRefusedWithTheFlipThatFits) {
  const std::string probe = "probe --pairs sound.csv --level gap.obj --navmesh gap-navmesh-mirrored.obj";
  expect_refusal(program(probe), "run through walls of gap.obj; it fits with --navmesh-flip z");
  expect_refusal(program(probe + " --navmesh-scale 1"), "--navmesh-flip z");
  EXPECT_THAT(
      program(probe + " --navmesh-flip z").out,
      testing::AllOf(testing::Not(HasSubstr("1,hearing,reference,none")), HasSubstr("2,hearing,reference,none")));
  EXPECT_EQ(program(probe + " --navmesh-flip none").exit_code, 0);
}

TEST_F(Units, ANavMeshOffTheFloorsOrThroughAWallIsRefused) {
  write_navmesh("off.obj", 50, -9, 68, 9);
  write_navmesh("over.obj", -9, -9, 9, 9);
  const std::string probe = "probe --pairs sound.csv --level gap.obj --navmesh ";
  expect_refusal(program(probe + "off.obj"), "100% of off.obj is over 1 m from any floor of gap.obj; no usual scale");
  expect_refusal(program(probe + "over.obj"), "100% of the polygons of over.obj run through walls");
  EXPECT_EQ(program(probe + "over.obj --set 'doors={ groups = \"Wall\" }'").exit_code, 0);
  expect_refusal(program(probe + "off.obj --navmesh-flip x"), "over 1 m from any floor");
  const test::Outcome settled = program(probe + "over.obj --navmesh-scale 1");
  EXPECT_EQ(settled.exit_code, 0);
  EXPECT_THAT(settled.err, HasSubstr("warning: 100% of the polygons"));
}

TEST_F(Units, ANavMeshInAnotherUnitOrWithAnotherAxisUpIsToldItsOwn) {
  write_navmesh("metres-navmesh.obj", 7, -9, 24, 9);
  write_navmesh("cm-navmesh.obj", 700, -900, 2400, 900);
  folder_.write("z-up.obj", "v 7 -9 0\nv 24 -9 0\nv 24 9 0\nf 1 2 3\n");
  const std::string probe = "probe --pairs sound.csv --level ";
  expect_refusal(program(probe + "cm.obj --scale 0.01 --navmesh metres-navmesh.obj"), "fits with --navmesh-scale 1");
  expect_refusal(program(probe + "metres.obj --navmesh cm-navmesh.obj"), "fits with --navmesh-scale 0.01");
  expect_refusal(program(probe + "metres.obj --navmesh z-up.obj"), "fits with --navmesh-up z");
  EXPECT_EQ(crowd_bounds("cm.obj --scale 0.01 --navmesh metres-navmesh.obj --navmesh-scale 1")["max"][0], 24);
  expect_refusal(program(probe + "metres.obj --navmesh-scale 1"), "add --navmesh FILE");
}

// The files hold -1400 to -200 in X and in Z, which is 200 to 1400 in Unreal's X and Y.
TEST_F(Units, UnrealsNavMeshIsReadInItsRecastSpace) {
  for (const char* name : {"unreal-navmesh.bin", "unreal-navmesh.obj"}) {
    EXPECT_EQ(crowd_bounds(unreal_ + "--navmesh " + name),
              nlohmann::json::parse(R"({"min": [2, 0, 2], "max": [14, 0, 14]})"));
    EXPECT_EQ(crowd_bounds(unreal_ + "--navmesh-up y --navmesh-flip none --navmesh " + name)["max"][0], -2);
  }
}

//  O [ A | gate | B ] T    the polygon under the gate has no flags
TEST_F(Units, ADisabledDetourPolygonCarriesNoSound) {
  folder_.write("gate.csv", "x,y,z,tx,ty,tz,range\n-3,0,0,3,0,0,10\n");
  EXPECT_THAT(program("probe --pairs gate.csv --level gate.obj --navmesh gate-navmesh.bin").out,
              HasSubstr("1,hearing,reference,none"));
}

TEST_F(Units, InitWritesTheNavMeshsKeys) {
  ASSERT_EQ(program("init a.toml --level gap.obj --navmesh gap-navmesh-mirrored.obj").exit_code, 0);
  EXPECT_THAT(read_file(folder_ / "a.toml"), HasSubstr("\nnavmesh_flip = \"z\""));
}

TEST_F(Units, ANavMeshIsNeverLaidOverTheTown) {
  const std::string run = "run --agents 5 --ticks 2 --sight batched --navmesh gap-navmesh-mirrored.obj";
  expect_refusal(program(run), "add --level FILE, or --level none");
  EXPECT_EQ(program(run + " --level none").exit_code, 0);
}

}  // namespace
}  // namespace sensebench
