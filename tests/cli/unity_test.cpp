// The Unity recorder, compiled with mono against the stand-in in tests/cli/unity. Yard.cs describes the scene.

#include <cstdlib>
#include <filesystem>
#include <map>
#include <numbers>
#include <sstream>
#include <string>
#include <vector>

#include "core/base/vec3.hpp"
#include "tests/support/command_test.hpp"

namespace sensebench::test {
namespace {

class UnityYard : public CommandTest {
 protected:
  static constexpr int kLoggedAnError = 3;

  void SetUp() override {
    if (sh("command -v mcs && command -v mono").exit_code == 0)
      return compile("UNITY_2022_2_OR_NEWER,UNITY_6000_4_OR_NEWER");
    ASSERT_EQ(std::getenv("CI"), nullptr) << "mono-mcs is not installed";
    GTEST_SKIP() << "mono-mcs is not installed";
  }

  void compile(const std::string& symbols) const {
    expect(0, fmt::format("mcs -warnaserror -define:{0} -out:yard.exe '{1}'/tests/cli/unity/*.cs "
                          "'{1}'/fixtures/engines/unity/Runtime/*.cs; cp '{1}'/tests/cli/unity/rule.toml .",
                          symbols, source_folder().string()));
  }

  /// The guards look in every frame, so no answer may be stale.
  Outcome judge(int exit_code, const std::string& flags = "", const std::string& message = "") const {
    return expect(exit_code, "sensebench judge rule.toml --level level.obj --trace trace.csv --lag 0 " + flags,
                  message);
  }

  bool has(const std::string& file) const { return std::filesystem::exists(folder_ / file); }

  /// Of each group in level.obj. It is negative if the faces point inwards.
  std::map<std::string, double> volumes() const {
    std::map<std::string, double> by_group;
    std::vector<Vec3d> vertices;
    std::string group;
    std::istringstream obj(text("level.obj"));
    const auto corner = [&] {
      std::ptrdiff_t index = 0;
      obj >> index;
      return vertices.end()[index] - vertices.back();
    };
    for (std::string word; obj >> word;) {
      if (word == "g") obj >> group;
      if (word == "v") {
        Vec3d& vertex = vertices.emplace_back();
        obj >> vertex.x >> vertex.y >> vertex.z;
      }
      if (word != "f") continue;
      const Vec3d a = corner();
      const Vec3d b = corner();
      by_group[group] += dot(cross(a, b), corner()) / 6;
    }
    return by_group;
  }
};

TEST_F(UnityYard, TheRightSensorPassesAndEveryColliderCounts) {
  // A pass says something of a collider only if it hid a player. Two lanes have nothing that the rays hit.
  expect(0, "mono yard.exe", "Cover came and went in 17 of 19 lanes");
  judge(0, "", "Passed");
  EXPECT_GT(std::stoi(row_where(rows("correctness.csv"), {{"sense", "sight"}}).at("agreed")), 2000);
  EXPECT_GT(std::stoi(row_where(rows("correctness.csv"), {{"sense", "hearing"}}).at("agreed")), 10);

  const auto volume = volumes();
  EXPECT_NEAR(volume.at("Crate_1"), 2 * 1.5 * 1, 1e-3);
  // Two mirrored tetrahedra, stretched by 1.2.
  EXPECT_NEAR(volume.at("Fork_1"), 1.2 * (0.5 * 2.5 + 0.75 * 2) / 3, 1e-3);
  EXPECT_GT(volume.at("Hull_1"), 3 * volume.at("Fork_1"));
  const auto ball = [](double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; };
  EXPECT_THAT(volume.at("Boulder_1"), testing::AllOf(testing::Gt(ball(1.25)), testing::Lt(ball(1.255))));
}

TEST_F(UnityYard, PlantedBugsFail) {
  expect(0, "mono yard.exe casts-from-feet hears-twice-as-far");
  judge(1, "", "low_obstacle");
  EXPECT_GT(std::stoi(row_where(rows("correctness.csv"), {{"sense", "hearing"}}).at("phantom")), 5);
}

TEST_F(UnityYard, ADecimalCommaChangesNothing) {
  expect(0, "mono yard.exe; mv level.obj plain.obj; mv trace.csv plain.csv");
  expect(0, "mono yard.exe decimal-comma", "1,5");
  expect(0, "cmp level.obj plain.obj; cmp trace.csv plain.csv");
}

TEST_F(UnityYard, AColliderThatCannotBeWrittenLeavesNoFiles) {
  expect(0, "mono yard.exe one-wall wheel leave-out");
  ASSERT_TRUE(has("trace.csv") && has("level.obj"));
  const Outcome outcome = expect(kLoggedAnError, "mono yard.exe wheel unreadable trees");
  EXPECT_THAT(outcome.err, testing::HasSubstr("'Car/Wheel': the recorder does not know the shape of a WheelCollider"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("'Lane/Hull': turn on Read/Write for 'ForkMesh'"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("'Lane/Ridge': its painted trees have colliders"));
  EXPECT_FALSE(has("trace.csv") || has("level.obj"));
  expect(kLoggedAnError, "mono yard.exe one-wall wrong-mask", "no fixed 3D collider is on the recorder's Level Layers");
}

TEST_F(UnityYard, AChangeThatTheTraceCannotHoldStopsTheRecording) {
  expect(kLoggedAnError, "mono yard.exe one-wall wall-vanishes",
         "'Brittle_1': it is in level.obj, and has changed or gone");
  EXPECT_FALSE(has("trace.csv"));
  EXPECT_EQ(read_csv(folder_ / "trace-stopped.csv").back().at("time"), "0.99000");
  expect(kLoggedAnError, "mono yard.exe one-wall mesh-appears", "'Chunk': it moves or is new");
  expect(kLoggedAnError, "mono yard.exe one-wall mesh-moves", "'Statue': it is in level.obj");

  expect(0, "mono yard.exe one-wall mesh-moves marked");
  EXPECT_FALSE(has("trace-stopped.csv"));
  const CsvRow box = row_where(read_csv(folder_ / "trace.csv"), {{"time", "3.00000"}, {"id", "Statue_1"}});
  EXPECT_EQ(box.at("shape") + " " + box.at("sx") + " " + box.at("y"), "box 8.00000 3.25000");
}

TEST_F(UnityYard, Unity2021RecordsReactionsAndAGamesOwnAgents) {
  compile("UNITY_2021_3_OR_NEWER");
  expect(0, "mono yard.exe one-wall fixed-update");
  judge(0, "", "reaction times (1 episode)");
  expect(0, "mono yard.exe own-agents");
  judge(0, "", "sight (200 pairs)");
}

TEST_F(UnityYard, TheEditorReadsEveryMeshAndTheSettingsLeaveThingsOut) {
  compile("UNITY_2022_2_OR_NEWER,UNITY_EDITOR");
  expect(0, "mono yard.exe unreadable ignore-triggers trees leave-out");
  judge(0);
  EXPECT_FALSE(volumes().contains("Bush_1"));
}

}  // namespace
}  // namespace sensebench::test
