#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/input/level_formats.hpp"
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
