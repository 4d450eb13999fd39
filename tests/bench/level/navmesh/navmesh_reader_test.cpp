#include "bench/level/navmesh/navmesh_reader.hpp"

#include <gmock/gmock.h>

#include "bench/level/navmesh/detour_file.hpp"
#include "core/navmesh/plan_geometry.hpp"
#include "core/navmesh/query.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"
#include "tests/support/navmesh_checks.hpp"

namespace sensebench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

//  z=0 +-------+B B      A is one polygon whose detail mesh rises to 1 at its middle. In the next tile, C is two
//      |       +-------+ triangles 0.7 higher, which a climb of 0.4 joins to A at a tile's border. B is a balcony
//      |   A   |   C   | of 1 square metre, 3 up, with an off-mesh connection to C.
//      |       +-------+
//  z=4 +-------+ x=4   x=8
std::filesystem::path saved_tiles(const std::string& name) {
  return test::source_folder() / "tests/fuzz/corpus/detour" / name;
}

TEST(DetourFile, BothWidthsOfReferenceGiveTheGroundAndItsHeights) {
  for (const char* name : {"good-32-bit.bin", "good-64-bit.bin", "good-64-bit-unpadded.bin"}) {
    const NavMesh mesh = read_navmesh(saved_tiles(name), {}).mesh;
    EXPECT_EQ(test::broken_invariant(mesh), "") << name;
    EXPECT_THAT(find_islands(mesh).area_m2, ElementsAre(16 + 8, 1)) << name;
    EXPECT_EQ(height_at(mesh, 0, {1, 0, 2}), 0.5F) << name;
  }
  EXPECT_THAT(find_islands(read_navmesh(saved_tiles("good-bare-tile.bin"), {}).mesh).area_m2, ElementsAre(16));
}

TEST(DetourFile, TakesAScaleFlipAndClipBoxButIsAlwaysYUp) {
  const NavMesh mesh =
      read_navmesh(saved_tiles("good-32-bit.bin"),
                   {.transform = {.scale = 2, .z_up = true, .flip_axis = 2}, .clip = Box3{{2, -1, -4}, {12, 3, 0}}})
          .mesh;
  EXPECT_EQ(test::broken_invariant(mesh), "");
  EXPECT_THAT(find_islands(mesh).area_m2, ElementsAre(DoubleNear(6 * 4 + 4 * 2, 1e-5)));
}

TEST(DetourFile, UnderUnrealsAxesItIsInThatEnginesRecastSpace) {
  const Box3 box = bounds_of(
      read_navmesh(saved_tiles("good-bare-tile.bin"), {.transform = {.z_up = true, .flip_axis = 1}}).mesh.vertices);
  EXPECT_EQ(in_plan(box.min), (Vec3{-4, 0, -4}));
  EXPECT_EQ(in_plan(box.max), Vec3{});
}

TEST(DetourFile, EveryTruncationAndEveryOtherKindIsRefusedWithItsCause) {
  const std::string bytes = read_file(saved_tiles("good-64-bit.bin"));
  const auto refusal = [](const std::string& file) {
    return test::error_of([&] { parse_detour_file(file, "a.bin"); });
  };
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THAT(refusal(bytes.substr(0, size)), HasSubstr("a.bin: "));
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 1)), HasSubstr("tile 2 of 2: it is cut short"));
  EXPECT_THAT(refusal("TEST" + bytes.substr(4)), HasSubstr("tile cache"));
  EXPECT_THAT(refusal("MSET" + bytes.substr(4)), HasSubstr("big-endian"));
  const test::TempFolder folder;
  EXPECT_THAT(test::error_of([&] { read_navmesh(folder.write("a.asset", "%YAML"), {}); }),
              HasSubstr("neither a Detour tile set"));
}

// The areas are those of the sets of polygons that the links saved in the file join, which the reader does not use.
TEST(DetourFile, TheDungeonHasTheIslandsOfItsOwnLinks) {
  SKIP_WITHOUT_OUTSIDE_DATA();
  for (const char* name : {"dungeon-32.bin", "dungeon-64.bin"}) {
    const NavMesh mesh = read_navmesh(test::outside_data() / "navmeshes" / name, {}).mesh;
    EXPECT_EQ(test::broken_invariant(mesh), "") << name;
    EXPECT_EQ(mesh.polygons.size(), 143U) << name;
    EXPECT_THAT(find_islands(mesh).area_m2, testing::Pointwise(DoubleNear(0.01), {68.805, 4.14, 20.745, 1421.64, 63.9}))
        << name;
  }
}

}  // namespace
}  // namespace sensebench
