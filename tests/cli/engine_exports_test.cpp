#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/command_test.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each folder in exports/ has a level, and pairs that look along X through z = -5, 0 or 5.
class EngineExport : public test::CommandTest {
 protected:
  void use(const std::string& name) const {
    std::filesystem::copy(test::source_folder() / "tests/cli/exports" / name, folder_.path());
  }
  std::vector<std::string> grades(const std::string& words) const {
    const test::Outcome outcome = program("probe --pairs pairs.csv " + words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    std::vector<std::string> found;
    for (const test::CsvRow& row : test::parse_csv(outcome.out)) found.push_back(row.at("grade"));
    return found;
  }
};

TEST_F(EngineExport, AWallUnderAHiddenNodeStopsNothingUnlessIncluded) {
  use("gltf-hidden");
  EXPECT_THAT(grades("--level level.gltf"), ElementsAre("alert"));
  EXPECT_THAT(program("probe --pairs pairs.csv --level level.gltf").err, HasSubstr("hidden nodes (OldWall)"));
  EXPECT_THAT(grades("--level level.gltf --include Blockout"), ElementsAre("none"));
}

TEST_F(EngineExport, CopiesOfAPrefabAreTwoDoorsAndAParentsNameFits) {
  use("gltf-prefab-doors");
  const test::Outcome judged = program("judge rule.toml --level level.gltf --trace trace.csv");
  EXPECT_EQ(judged.exit_code, 0) << judged.out << judged.err;
  EXPECT_THAT(grades("--level level.gltf"), ElementsAre("none"));
  EXPECT_THAT(grades("--level level.gltf --exclude '*Trigger*'"), ElementsAre("alert"));
}

TEST_F(EngineExport, ARecordingNamesOneCopyByItsPathAndAllByTheirSharedName) {
  use("gltf-prefab-doors");
  const auto judged = [&](const std::string& open, const std::string& first_sees) {
    folder_.write("t.csv",
                  "time,id,role,kind,x,y,z,fx,fy,fz,ex,ey,ez,height,light,noise,open,sees\n"
                  "0,g1,observer,,-3,0,-5,1,0,0,,,,,,," +
                      open + "," + first_sees +
                      "\n"
                      "0,g2,observer,,-3,0,5,1,0,0,,,,,,,,p2\n"
                      "0,p1,target,,3,0,-5,,,,,,,,,,,\n0,p2,target,,3,0,5,,,,,,,,,,,\n");
    return program("judge rule.toml --level level.gltf --trace t.csv").exit_code;
  };
  EXPECT_EQ(judged("BP_Door2/Door", ""), 0);
  EXPECT_EQ(judged("BP_Door2", ""), 0);
  EXPECT_EQ(judged("Door", "p1"), 0);
  EXPECT_EQ(judged("BP_Door/Door", "p1"), 1);
}

TEST_F(EngineExport, ASkinnedMeshIsWhereItsJointsAre) {
  use("gltf-skin");
  EXPECT_THAT(grades("--level level.gltf"), ElementsAre("none", "alert"));
}

TEST_F(EngineExport, EachInstanceInAnFbxHasItsOwnMaterial) {
  use("fbx-shared-material");
  EXPECT_THAT(grades("--level level.fbx --set glass=Glass"), ElementsAre("alert", "none"));
}

TEST_F(EngineExport, AColliderStandsInForAllLevelsOfDetail) {
  use("fbx-ucx-lod");
  EXPECT_THAT(grades("--level level.fbx"), ElementsAre("alert"));
  EXPECT_THAT(grades("--level level.fbx --include '*'"), ElementsAre("none"));
}

TEST_F(EngineExport, AnObjGroupMayHaveTwoNames) {
  use("obj-groups");
  EXPECT_THAT(grades("--level level.obj --set glass=Glass"), ElementsAre("alert", "alert"));
  EXPECT_THAT(grades("--level level.obj --exclude Floor"), ElementsAre("none", "none"));
}

TEST_F(EngineExport, InitWritesTheKeyThatInspectHintsAt) {
  use("obj-groups");
  EXPECT_THAT(program("inspect level.obj --no-bake").out, HasSubstr(R"(glass = ["*glass*"])"));
  ASSERT_EQ(program("init s.toml --level level.obj").exit_code, 0);
  EXPECT_THAT(grades("s.toml"), ElementsAre("alert", "alert"));
  EXPECT_THAT(inspected("--no-bake s.toml")["hints"]["glass"], testing::IsEmpty());
}

TEST_F(EngineExport, PublicExportsKeepOneSolidCopy) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  const std::string levels = (test::outside_data() / "levels").string();
  const nlohmann::json brushes = inspected("--no-bake '" + levels + "/trenchfold.obj' --scale 0.03125");
  ASSERT_FALSE(brushes["groups"].empty());
  for (const nlohmann::json& group : brushes["groups"])
    EXPECT_THAT(group["material"].get<std::string>(), testing::Not(testing::AnyOf("flags/clip", "flags/trigger")));
  // The one node of the file that is drawn and has no physics.
  EXPECT_EQ(inspected("--no-bake '" + levels + "/sketchbook.glb'")["hints"]["exclude"],
            nlohmann::json::array({"Sphere"}));
}

}  // namespace
}  // namespace sensebench
