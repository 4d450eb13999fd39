#include "bench/level/navmesh/navmesh_cache.hpp"

#include <cstdlib>

#include <gtest/gtest.h>

#include "bench/level/generate/level_builder.hpp"
#include "tests/support/files.hpp"

namespace sensebench {
namespace {

class NavMeshCache : public testing::Test {
 protected:
  void SetUp() override {
    if (const char* value = std::getenv("SENSEBENCH_CACHE")) before_ = value;
    use(folder.path());
  }
  void TearDown() override { use(before_); }

  static void use(const std::filesystem::path& path) { test::set_variable("SENSEBENCH_CACHE", path.string()); }
  std::vector<std::filesystem::path> files() const { return {std::filesystem::directory_iterator(folder.path()), {}}; }
  void expect_as_baked(const BakeSettings& settings = {.cell_m = 0.3F}) const {
    const NavMesh cached = bake_navmesh_cached(level, settings, Workers());
    const NavMesh baked = bake_navmesh(level, settings, Workers());
    EXPECT_EQ(cached.vertices, baked.vertices);
    EXPECT_EQ(cached.surface, baked.surface);
    EXPECT_TRUE(std::ranges::equal(cached.edges, baked.edges, {}, &NavEdge::vertex, &NavEdge::vertex));
    EXPECT_EQ(cached.polygons.size(), baked.polygons.size());
  }

  test::TempFolder folder;
  Level level = LevelBuilder().floor({0, 0, 0}, {9, 0, 9}).group("Pillar").box({4, 0, 4}, {5, 3, 5}).build();

 private:
  std::string before_;
};

TEST_F(NavMeshCache, ReadsBackWhatItWrote) {
  expect_as_baked();
  ASSERT_EQ(files().size(), 1);
  const std::filesystem::path entry = files()[0];
  std::filesystem::create_hard_link(entry, folder / "link");
  expect_as_baked();
  EXPECT_TRUE(std::filesystem::equivalent(entry, folder / "link"));  // A second bake would have replaced the file.
}

TEST_F(NavMeshCache, KeepsDifferentInputsApart) {
  expect_as_baked();
  expect_as_baked({.agent_radius_m = 0.6F});
  level.groups.back().blocks_walkers = false;
  expect_as_baked();
  level.vertices[0].x -= 1;
  expect_as_baked();
  EXPECT_EQ(files().size(), 4);
}

TEST_F(NavMeshCache, MendsADamagedFile) {
  expect_as_baked();
  const std::filesystem::path path = files().at(0);
  const std::string good = read_file(path);
  for (const std::size_t at : {std::size_t{0}, std::size_t{15}, std::size_t{50}, good.size() - 1}) {
    std::string flipped = good;
    flipped[at] ^= 0x40;
    for (const std::string& damaged : {flipped, good.substr(0, at)}) {
      write_file(path, damaged);
      expect_as_baked();
      EXPECT_EQ(read_file(path), good);
    }
  }
}

TEST_F(NavMeshCache, BakesWhereItCannotWrite) {
  use(folder.write("a file", "") / "below");
  expect_as_baked();
}

}  // namespace
}  // namespace sensebench
