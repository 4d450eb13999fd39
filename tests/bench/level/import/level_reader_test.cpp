#include "bench/level/import/level_reader.hpp"

#include <gmock/gmock.h>

#include "bench/level/generate/level_builder.hpp"
#include "tests/support/files.hpp"
#include "tests/support/level_measures.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Level ten_metre_floor() { return LevelBuilder().group("Floor").floor({0, 0, 0}, {10, 0, 10}).build(); }

TEST(Transform, FlipsThenTurnsThenScales) {
  const Transform transform{.scale = 2, .z_up = true, .flip_axis = 1};
  EXPECT_EQ(transform.point({1, 2, 3}), (Vec3{2, 6, 4}));
  EXPECT_EQ(transform.direction({1, 2, 3}), (Vec3{1, 3, 2}));
  EXPECT_EQ(Transform{.z_up = true}.point({1, 2, 3}), (Vec3{1, 3, -2}));
}

TEST(LevelOptions, AMirroredFloorStillFacesUp) {
  const Level level = apply_options(ten_metre_floor(), {.transform = {.flip_axis = 0}}, "floor").level;
  EXPECT_EQ(level.bounds().min, (Vec3{-10, 0, 0}));
  EXPECT_EQ(test::area_vector(level), (Vec3d{0, 100, 0}));
}

TEST(LevelOptions, TrianglesAreCutToTheClipBox) {
  const Box3 box{{2, 0, 3}, {6, 1, 20}};
  const LevelFile file = apply_options(ten_metre_floor(), {.clip = box}, "floor");
  EXPECT_EQ(file.clipped, 2U);
  EXPECT_EQ(file.level.bounds().min, (Vec3{2, 0, 3}));
  EXPECT_EQ(file.level.bounds().max, (Vec3{6, 0, 10}));
  EXPECT_EQ(test::area_vector(file.level), (Vec3d{0, 4 * 7, 0}));
}

TEST(LevelOptions, ExcludeGoesByNameOrMaterialAndLeavesNothingUnused) {
  LevelBuilder builder;
  builder.group("SkyBox").box({-1e7F, -1e7F, -1e7F}, {1e7F, 1e7F, 1e7F}).group("Pane").box({0, 0, 0}, {1, 1, 1});
  Level level = builder.group("Floor").floor({0, 0, 0}, {1, 0, 1}).triangle({0, 0, 0}, {1, 1, 1}, {2, 2, 2}).build();
  level.groups[1].material = "Glass";
  const LevelFile file = apply_options(level, {.exclude = {"sky*", "glass"}}, "shop");
  EXPECT_EQ(file.excluded, 24U);
  EXPECT_EQ(file.dropped, 1U);
  EXPECT_EQ(file.level.vertices.size(), 4U);
  EXPECT_THAT(test::group_labels(file.level), ElementsAre("Floor/"));
  EXPECT_THAT(test::error_of([&] { apply_options(level, {}, "shop"); }), HasSubstr("shop: 'SkyBox' has a vertex at"));
}

TEST(LevelOptions, LeavingNothingIsAnErrorThatSaysWhy) {
  const auto error = [](const LevelOptions& options) {
    return test::error_of([&] { apply_options(ten_metre_floor(), options, "floor"); });
  };
  EXPECT_THAT(error({.exclude = {"*"}}), HasSubstr("narrow the patterns"));
  EXPECT_THAT(error({.clip = Box3{{20, 0, 0}, {30, 1, 1}}}), HasSubstr("reaches from (0, 0, 0) to (10, 0, 10)"));
  EXPECT_THAT(error({.transform = {.scale = 0}}), HasSubstr("must be above 0"));
}

TEST(LevelReader, TakesAnyLetterCaseAndAnyPath) {
  const test::TempFolder folder;
  const auto path = folder.write("mein Schloß/étage 1.OBJ", "\xEF\xBB\xBFv 0 0 0\rv 1 0 0\r\nv 0 1 0\rf 1 2 3");
  EXPECT_EQ(read_level(path).level.triangles.size(), 1U);
}

TEST(LevelReader, SaysWhatIsWrongWithAFileThatIsNoLevel) {
  const test::TempFolder folder;
  const auto error = [&](const std::string& name, std::string_view bytes) {
    return test::error_of([&] { read_level(folder.write(name, bytes)); });
  };
  for (const std::string name : {"a.obj", "a.gltf", "a.glb", "a.fbx", "a.ply", "a.stl"}) {
    EXPECT_THAT(error(name, ""), HasSubstr(name + " is empty"));
    EXPECT_THAT(error(name, "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
    EXPECT_THAT(error(name, "<html>Not found</html>"), HasSubstr(name));
  }
  EXPECT_THAT(error("a.blend", "BLENDER"), HasSubstr("export it as .obj"));
  EXPECT_THAT(test::error_of([&] { read_level(folder / "missing.obj"); }), HasSubstr("no such file"));
}

}  // namespace
}  // namespace sensebench
