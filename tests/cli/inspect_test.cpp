#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string obj_floor(const std::string& name, double half_m, double y = 0) {
  return fmt::format("o {0}\nv -{1} {2} -{1}\nv -{1} {2} {1}\nv {1} {2} {1}\nv {1} {2} -{1}\nf -4 -3 -2 -1\n", name,
                     half_m, y);
}

/// Across X, from z = -half_m to half_m, and 3 m tall.
std::string obj_wall(double x, double half_m) {
  return fmt::format("o Wall\nusemtl Brick\nv {0} 0 -{1}\nv {0} 0 {1}\nv {0} 3 {1}\nv {0} 3 -{1}\nf -4 -3 -2 -1\n", x,
                     half_m);
}

class OwnLevel : public test::CommandTest {
 protected:
  //  +------+--+   A floor of 20 m by 20 m that a wall at x = 4 cuts in two, a triangle of no area and a line.
  //  |      |  |
  //  +------+--+
  OwnLevel() { folder_.write("my maps/yard.obj", obj_floor("Floor", 10) + "f 1 1 2\nl 1 2\n" + obj_wall(4, 10)); }

  const std::string yard_ = "--level 'my maps/yard.obj' ";
};

TEST_F(OwnLevel, InspectCountsWhatWasReadAndMeasuresTheNavMesh) {
  const json found = inspected(yard_ + "--set glass=Brick");
  EXPECT_EQ(found["triangles"], 4);
  EXPECT_EQ(found["dropped"], 1);
  EXPECT_EQ(found["lines_and_points"], 1);
  EXPECT_EQ(found["bounds"], json::parse(R"({"min": [-10, 0, -10], "max": [10, 3, 10]})"));
  EXPECT_EQ(found["groups"][1]["name"], "Wall");
  EXPECT_EQ(found["groups"][1]["role"], "glass");
  EXPECT_EQ(found["warnings"], json::array());
  // The margin to walls and drops is the radius of 0.3 m, and up to two voxels of 0.15 m more.
  EXPECT_EQ(found["navmesh"]["islands"], 2);
  EXPECT_THAT(found["navmesh"]["crowd_area_m2"].get<double>(),
              testing::AllOf(testing::Ge(12.8 * 18.8), testing::Le(13.4 * 19.4)));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "results"));
  EXPECT_EQ(inspected(yard_ + "--no-bake")["navmesh"], nullptr);
}

TEST_F(OwnLevel, InspectListsTheGroupsAndDraws) {
  const test::Outcome outcome = program("inspect 'my maps/yard.obj' --set 'doors={ groups = \"Wall\" }'");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("Wall +Brick +door +2 "));
  EXPECT_THAT(read_file(folder_ / "results/latest/level.svg"),
              testing::AllOf(HasSubstr(">door<"), HasSubstr("s ground<"), testing::Not(HasSubstr(">glass<"))));
}

TEST_F(OwnLevel, InspectNamesTheFormatsForAFileInAnother) {
  folder_.write("keep.blend", "BLENDER");
  expect_refusal(program("inspect keep.blend"), "export it as .obj");
}

TEST_F(OwnLevel, InspectSuggestsTheKeyThatUndoesAWrongUnitOrAxis) {
  const auto suggested = [&](const std::string& flags) { return inspected(yard_ + "--no-bake " + flags)["suggested"]; };
  EXPECT_EQ(suggested("--scale 100"), json({{"scale", 1}}));
  EXPECT_EQ(suggested("--scale 1000"), json({{"scale", 1}}));
  EXPECT_EQ(suggested("--scale 0.01"), json({{"scale", 1}}));
  EXPECT_EQ(suggested("--up z"), json({{"up", "y"}}));
}

TEST_F(OwnLevel, ACrowdKeepsToTheBuiltUpPartOfAPlane) {
  folder_.write("plain.obj", obj_floor("Plane", 120) + obj_wall(40, 10) + obj_wall(60, 10));
  const json found = inspected("plain.obj --set bake.cell=0.3");
  EXPECT_EQ(found["suggested"]["clip"], json::parse(R"({"min": [30, -2, -20], "max": [70, 5, 20]})"));
  EXPECT_GT(found["navmesh"]["area_m2"], 230 * 230);
  EXPECT_LT(found["navmesh"]["crowd_area_m2"], 80 * 80);
  EXPECT_LT(found["navmesh"]["crowd_bounds"]["min"][0], 40);
  EXPECT_GT(found["navmesh"]["crowd_bounds"]["max"][0], 60);
}

TEST_F(OwnLevel, InitClipsAPlaneThatIsTooLargeToBake) {
  folder_.write("plain.obj", obj_floor("Plane", 50'000) + obj_wall(40, 10) + obj_wall(60, 10));
  expect_refusal(program("run --level plain.obj"), "--clip=30,-2,-20,70,5,20");
  EXPECT_THAT(program("init --level plain.obj").out, HasSubstr("\nclip = [[30, -2, -20], [70, 5, 20]]"));
}

TEST_F(OwnLevel, InitWritesAScenarioThatRunsWithItsCommentsOrWithout) {
  ASSERT_EQ(program("init ci/yard.toml --scale 2 --flip z " + yard_).exit_code, 0);
  const std::string text = read_file(folder_ / "ci/yard.toml");
  EXPECT_THAT(text, HasSubstr("\nlevel = \"../my maps/yard.obj\""));
  EXPECT_THAT(text, HasSubstr("\nagents = [70]"));  // About 27 m by 39 m, at 16 square metres each.
  EXPECT_EQ(inspected("ci/yard.toml --no-bake")["bounds"]["max"], json({20, 6, 20}));
  EXPECT_EQ(program("run ci/yard.toml --sight batched --ticks 2").exit_code, 0);

  const test::Outcome uncommented = sh(
      R"(sed -E '/^# (navmesh|up) /d; s/^# ([a-z_]+ = |\[\[)/\1/' ci/yard.toml >ci/all.toml && sensebench inspect ci/all.toml)");
  EXPECT_EQ(uncommented.exit_code, 0) << uncommented.err;
  EXPECT_THAT(read_file(folder_ / "results/latest/level.svg"), HasSubstr("placed observer"));

  expect_refusal(program("init ci/yard.toml"), "exists");
  EXPECT_EQ(read_file(folder_ / "ci/yard.toml"), text);
}

TEST_F(OwnLevel, InputPastALimitIsRefusedWithItsCause) {
  folder_.write("cm.obj", obj_floor("Floor", 2000) + "v 0 0 0\nv 0 300 0\nv 400 0 0\nf -3 -2 -1\n");
  expect_refusal(program("run --level cm.obj"), "try --scale 0.01");
  EXPECT_EQ(inspected("cm.obj")["navmesh"], nullptr);

  std::string storeys;
  for (int storey = 0; storey < 500; ++storey) storeys += obj_floor("Floor", 20, 2 * storey);
  folder_.write("stack.obj", storeys);
  expect_refusal(program("run --level stack.obj"), "lie over one another");

  expect_refusal(program("run --agents 1000001"), "1000000");
  expect_refusal(program("run --agents 30000 --targets all " + yard_), "in reach on one tick");
  expect_refusal(program("simulate --agents 20000 --targets 20000 " + yard_), "in reach on one tick");
  std::string trace = "time,id,role,x,y,z,fx,fy,fz,sees\n";
  for (int id = 0; id < 12'000; ++id) trace += fmt::format("0,{},both,{},0,0,1,0,0,\n", id, id * 0.0008);
  folder_.write("dense.csv", trace);
  expect_refusal(program("judge --trace dense.csv " + yard_), "in reach on one tick");
  expect_refusal(program("run --agents 100000 --ticks 100000"), "with 110000 agents it may be 36363 at most");
  expect_refusal(program("run --agents 1 --ticks 10000000 --repetitions 1000"), "it may be 30000 at most");

  std::string keys;
  for (int key = 0; key <= 1000; ++key) keys += fmt::format("k{} = 1\n", key);
  folder_.write("keys.toml", keys);
  expect_refusal(program("run keys.toml"), "more than 1000 keys");
}

TEST_F(OwnLevel, OutsideLevelsAndTheirNavMeshesRunWithNoDoubt) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  std::filesystem::create_directory_symlink(test::outside_data(), folder_ / "data");
  for (const std::string level :
       {"dungeon.obj --navmesh data/navmeshes/dungeon-64.bin", "dive.glb --navmesh data/navmeshes/dive.glb",
        "bridges.glb", "fdm6.obj --scale 0.05"}) {
    const test::Outcome run = program(
        "run --agents 60 --ticks 16 --repetitions 1 --sight batched --hearing navmesh-path --level data/levels/" +
        level);
    EXPECT_EQ(run.exit_code, 0) << level;
    EXPECT_EQ(run.err, "") << level;
  }
  EXPECT_EQ(inspected("data/levels/fdm6.obj --no-bake")["suggested"], json({{"scale", 0.125}}));
  EXPECT_TRUE(inspected("data/levels/town_model.gltf --no-bake")["suggested"].contains("clip"));
}

}  // namespace
}  // namespace sensebench
