
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/level/import/formats.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tests/support/level_measures.hpp"

namespace sensebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Level from_assimp_bytes(std::string_view bytes, const char* name) {
  return finish_level(parse_with_assimp(bytes, name), {}, name).level;
}

/// A floor of 200 by 100 units with Z up, mirrored in X and lifted by 50.
std::string z_up_fbx(double unit_cm) {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",{}
  }}
}}
Objects: {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *12 {{
      a: 0,0,0,200,0,0,200,100,0,0,100,0
    }}
    PolygonVertexIndex: *4 {{
      a: 0,1,2,-4
    }}
  }}
  Model: 2, "Model::Floor", "Mesh" {{
    Version: 232
    Properties70: {{
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,50
      P: "Lcl Scaling", "Lcl Scaling", "", "A",-1,1,1
    }}
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
}})",
                     unit_cm);
}

TEST(FbxLevel, UnitsAndAxesAreAsTheFileDeclares) {
  const Level level = from_assimp_bytes(z_up_fbx(1), "a.FBX");
  EXPECT_EQ(level.bounds().min, (Vec3{-2, 0.5F, -1}));
  EXPECT_EQ(level.bounds().max, (Vec3{0, 0.5F, 0}));
  EXPECT_EQ(test::area_vector(level), (Vec3d{0, 2, 0}));
  EXPECT_THAT(test::group_labels(level), ElementsAre("Floor/"));
  EXPECT_EQ(from_assimp_bytes(z_up_fbx(100), "a.fbx").bounds().size(), (Vec3{200, 0, 100}));
}

TEST(FbxLevel, TruncationsAndDeepNestingAreErrors) {
  const std::string text = z_up_fbx(1);
  for (std::size_t size = 1; size < text.size(); size += 7) {
    EXPECT_THROW(from_assimp_bytes(text.substr(0, size), "a.fbx"), Error) << size;
  }
  EXPECT_THAT(test::error_of([&] { from_assimp_bytes(text + std::string(300, '{'), "a.fbx"); }), HasSubstr("nest"));
}

/// A floor, and a Wall of 0.2 by 3 by 2 m that is turned by 90 degrees about Y under a Parent that is scaled by 4 in X.
std::string sample_fbx(const char* name = "good-text.fbx") {
  return read_file(test::source_folder() / "tests/fuzz/corpus/fbx" / name);
}

std::string with_all_replaced(std::string text, std::string_view old, std::string_view fresh) {
  EXPECT_THAT(text, HasSubstr(std::string(old)));
  for (std::size_t at = text.find(old); at != text.npos; at = text.find(old, at + fresh.size()))
    text.replace(at, old.size(), fresh);
  return text;
}

void expect_wall_size(const std::string& bytes, Vec3 size) {
  const Level wall = finish_level(parse_with_assimp(bytes, "a.fbx"), {.exclude = {"Floor"}}, "a.fbx").level;
  EXPECT_LT(distance(wall.bounds().size(), size), 1e-5F);
  EXPECT_THAT(test::group_labels(wall), ElementsAre("Wall/Stone"));
}

TEST(FbxLevel, AParentsScaleIsInheritedAsInheritTypeSays) {
  const auto inheriting = [](char type) {
    return with_all_replaced(sample_fbx(), R"("enum", "", "",0)", fmt::format(R"("enum", "", "",{})", type));
  };
  expect_wall_size(inheriting('0'), {2, 3, 0.8F});
  expect_wall_size(inheriting('1'), {8, 3, 0.2F});
  expect_wall_size(inheriting('2'), {2, 3, 0.2F});
  for (const char* name : {"good-binary.fbx", "good-binary-7500.fbx"}) expect_wall_size(sample_fbx(name), {2, 3, 0.8F});
  // A pivot moves the wall, and a geometric scale doubles its height.
  expect_wall_size(
      with_all_replaced(inheriting('0'), R"(P: "Lcl Rotation")", R"(P: "RotationPivot", "Vector3D", "Vector", "",1,0,0
P: "GeometricScaling", "Vector3D", "Vector", "",1,2,1
P: "Lcl Rotation")"),
      {2, 6, 0.8F});
}

TEST(FbxLevel, VisibilityIsInheritedUnlessAChildOptsOut) {
  const std::string hidden = with_all_replaced(sample_fbx(), R"(P: "Lcl Scaling")",
                                               "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\nP: \"Lcl Scaling\"");
  EXPECT_THAT(test::group_labels(from_assimp_bytes(hidden, "a.fbx")), ElementsAre("Floor/Stone"));
  expect_wall_size(with_all_replaced(hidden, R"(P: "Lcl Rotation")",
                                     "P: \"Visibility Inheritance\", \"bool\", \"\", \"\",0\nP: \"Lcl Rotation\""),
                   {2, 3, 0.8F});
}

TEST(FbxLevel, ALodGroupKeepsItsFirstChildWhateverTheNames) {
  const std::string text =
      with_all_replaced(with_all_replaced(sample_fbx(), R"("Null")", R"("LodGroup")"), ",10,0", ",10,13");
  EXPECT_THAT(test::group_labels(from_assimp_bytes(text, "a.fbx")), ElementsAre("Floor/Stone"));
}

TEST(FbxLevel, DamageIsAnErrorAndNeverAPartOfTheLevel) {
  for (const auto& [sound, damaged] :
       std::vector<std::pair<const char*, const char*>>{{"a: 0,4,6,-3", "a: 0,4,96,-3"},
                                                        {"a: 0,4,6,-3,", "a: "},
                                                        {"7,-7", "7,6"},
                                                        {"a: -0.1,0", "a: -0.1x,0"},
                                                        {"Geometry: 2,", "Geometry: 7,"},
                                                        {"Geometry: 2,", "Geo7etry: 2,"},
                                                        {"Model: 11", "Mod7l: 11"},
                                                        {",11,13", ",11,14"},
                                                        {",13,0", ",13,0\nC: \"OO\",13,11"}}) {
    const std::string text = with_all_replaced(sample_fbx(), sound, damaged);
    EXPECT_THAT(test::error_of([&] { from_assimp_bytes(text, "a.fbx"); }), HasSubstr("damaged")) << damaged;
  }
  const std::string binary = sample_fbx("good-binary.fbx");
  for (std::size_t size = 0; size < binary.size(); ++size)
    EXPECT_THROW(from_assimp_bytes(binary.substr(0, size), "a.fbx"), Error) << size;
}

TEST(FbxLevel, OldVersionsAndNurbsAreRefusedWithTheWayOut) {
  const auto error_with = [](std::string_view old, std::string_view fresh) {
    return test::error_of([&] { from_assimp_bytes(with_all_replaced(sample_fbx(), old, fresh), "a.fbx"); });
  };
  EXPECT_THAT(error_with("7400", "6100"), HasSubstr("FBX 2011 or later"));
  EXPECT_THAT(error_with(R"(::", "Mesh")", R"(::", "NurbsSurface")"), HasSubstr("convert it to polygons"));
}

// Its skin weights a vertex that is not there, on which Debian's Assimp 5.2 aborts. Another build may read the mesh.
TEST(FbxLevel, AFileThatCrashesAssimpIsAnError) {
  EXPECT_THAT(test::error_of([] { expect_wall_size(sample_fbx("good-records-bad-skin.fbx"), {2, 3, 0.8F}); }),
              testing::AnyOf(HasSubstr("damaged"), "(no error)"));
}

TEST(StlLevel, DamageInTheMiddleNamesTheLine) {
  const std::string facet =
      "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 0\nendloop\nendfacet\n";
  const auto error_with = [&](std::string_view old, std::string_view fresh) {
    const std::string text = "solid a b\n" + with_all_replaced(facet, old, fresh) + facet + "endsolid a b\n";
    return test::error_of([&] { from_assimp_bytes(text, "a.stl"); });
  };
  EXPECT_EQ(error_with("\n", "\r\n"), "(no error)");
  EXPECT_THAT(error_with("vertex 0 3 0\n", ""), HasSubstr("line 6 has 'endloop' where vertex should be"));
  EXPECT_THAT(error_with("2 0 0", "2 0 0,5"), HasSubstr("line 5 has '0,5' where a number should be"));
}

TEST(StlLevel, TextAndBinaryAgreeAndEveryTruncationIsAnError) {
  const std::string text =
      "solid Ramp\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 3 "
      "0\nendloop\nendfacet\nendsolid";
  const std::array<float, 12> facet = {0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0};
  const std::string binary = fmt::format("{:80}", "solid, though binary") + std::string("\1\0\0\0", 4) +
                             std::string(reinterpret_cast<const char*>(facet.data()), sizeof facet) +
                             std::string(2, '\0');
  for (const std::string& bytes : {text, binary}) {
    EXPECT_EQ(test::area_vector(from_assimp_bytes(bytes, "a.stl")), (Vec3d{0, 0, 3}));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_THROW(from_assimp_bytes(bytes.substr(0, size), "a.stl"), Error) << size;
    }
  }
}

}  // namespace
}  // namespace sensebench
