#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/level/import/formats.hpp"
#include "bench/text/limits.hpp"
#include "core/base/angle.hpp"
#include "core/base/random.hpp"
#include "tests/support/files.hpp"
#include "tests/support/level_measures.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kThreeObjVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

LevelFile from_obj_text(std::string_view text) { return finish_level(parse_obj(text, "a.obj"), {}, "a.obj"); }

std::string obj_error_on_line_4(std::string_view line) {
  return test::error_of([&] { from_obj_text(fmt::format("{}{}", kThreeObjVertices, line)); });
}

/// Whichever corner comes first and whichever way it runs, the face's triangles must add up to its area: one that
/// strayed outside would have to be made up for by another that faces backward.
void expect_obj_face_covered(std::vector<std::pair<int, int>> outline) {
  double area = 0;
  for (std::size_t at = 0; at < outline.size(); ++at) {
    const auto [next_u, next_v] = outline[(at + 1) % outline.size()];
    area += (outline[at].first * next_v - outline[at].second * next_u) / 2.0;
  }
  for (std::size_t variant = 0; variant < 2 * outline.size(); ++variant) {
    std::ranges::rotate(outline, outline.begin() + 1);
    if (variant == outline.size()) std::ranges::reverse(outline);
    std::string text;
    for (const auto& [u, v] : outline) text += fmt::format("v {} 7 {}\n", v, u);
    text += "f";
    for (std::size_t corner = 1; corner <= outline.size(); ++corner) text += fmt::format(" {}", corner);
    const LevelFile file = from_obj_text(text);
    ASSERT_EQ(file.level.triangles.size() + file.dropped, outline.size() - 2) << text;
    ASSERT_EQ(test::surface_area(file.level), area) << text;
    ASSERT_EQ(test::area_vector(file.level).y, variant < outline.size() ? area : -area) << text;
  }
}

TEST(ObjLevel, ConcaveFacesAreCoveredExactly) {
  expect_obj_face_covered({{0, 0}, {4, 2}, {0, 4}, {1, 2}});
  // A comb, with corners in a row and one corner twice.
  expect_obj_face_covered(
      {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}});
  // A wall with a window, joined to it by a doubled edge.
  expect_obj_face_covered({{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}});
}

TEST(ObjLevel, RandomStarsAreCoveredExactly) {
  Random random(3);
  for (int star = 0; star < 30; ++star) {
    std::vector<std::pair<int, int>> outline;
    for (int corner = 0; corner < 12; ++corner) {
      const SinCos turn = sin_cos_deg(30.0 * corner);
      const double radius = random.between(4.0, 12.0);
      outline.emplace_back(std::lround(radius * turn.cos), std::lround(radius * turn.sin));
    }
    expect_obj_face_covered(outline);
  }
}

TEST(ObjLevel, TakesWhatExportersWrite) {
  const LevelFile file = from_obj_text(
      "# from C:\\levels\\\nv 0 0 0 2\nmtllib missing.mtl\n\tv +2 0 0 1 0 0 # red\nv 0 \\\n .5 0\nvn nan nan nan\n"
      "f -3/1 -2//1 \\\n -1/1/1\nl 1 2\nf 1 2 4\nv 0 1 0");
  EXPECT_THAT(file.level.vertices, ElementsAre(Vec3{}, Vec3{2, 0, 0}, Vec3{0, 0.5F, 0}, Vec3{0, 1, 0}));
  EXPECT_EQ(file.level.triangles.size(), 2U);
  EXPECT_EQ(file.lines_and_points, 1U);
}

TEST(ObjLevel, GroupsAreByNameAndMaterial) {
  const LevelFile file = from_obj_text(
      fmt::format("{0}{1}o Front door\nusemtl Material #2\n{1}g Pane\nusemtl Glass\n{1}g\n{1}o Unused\no Pane\n{1}",
                  kThreeObjVertices, "f 1 2 3\n"));
  EXPECT_THAT(test::group_labels(file.level),
              ElementsAre("default/", "Front door/Material #2", "Pane/Glass", "Front door/Glass"));
}

TEST(ObjLevel, AGroupHasEachOfItsWordsAndItsObjectAsNames) {
  const Level level =
      from_obj_text(fmt::format("{0}o House\ng Pane Glass\n{1}g wall (1)\n{1}", kThreeObjVertices, "f 1 2 3\n")).level;
  EXPECT_THAT(test::group_labels(level), ElementsAre("Pane Glass/", "wall (1)/"));
  EXPECT_THAT(level.groups.at(0).aliases, ElementsAre("Pane", "Glass", "House"));
  EXPECT_THAT(level.groups.at(1).aliases, ElementsAre("House"));
}

TEST(ObjLevel, ErrorsNameTheLine) {
  for (const char* line : {"v 1 2", "v nan 0 0", "v 1 2 x", "v 1e30 0 0", "f 1 2", "f 1 2 4", "f 0 1 2", "f 1 2 -4",
                           "f 1 2 3.5", "f 1 2 99999999999999999999", "f 1 \\\n2 \\", "surf 0 1 0 1 1 2 3"}) {
    EXPECT_THAT(obj_error_on_line_4(line), StartsWith("a.obj:4: ")) << line;
  }
  EXPECT_THAT(obj_error_on_line_4("v 0,5 0 0"), HasSubstr("decimal point"));
  EXPECT_THAT(obj_error_on_line_4("f 1 1 2"), HasSubstr("no triangles with any area"));

  std::string huge_face = "f";
  for (std::size_t corner = 0; corner <= kMaxFaceCorners; ++corner) huge_face += " 1";
  EXPECT_THAT(obj_error_on_line_4(huge_face), HasSubstr("triangulate it on export"));
}

TEST(ObjLevel, EveryTruncationIsAnError) {
  const std::string text = fmt::format("{}f 1 2 3", kThreeObjVertices);
  for (std::size_t size = 0; size < text.size(); ++size)
    EXPECT_THROW(from_obj_text(text.substr(0, size)), Error) << size;
}

}  // namespace
}  // namespace sensebench
