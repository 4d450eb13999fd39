#include <cstdlib>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/cli/godot_test.hpp"

namespace sensebench {
namespace {

/// Runs the Godot 3 recorder in tests/cli/godot3/shapes.gd.
class Godot3Recorder : public test::GodotTest {
 protected:
  void SetUp() override {
    if (sh("command -v godot3-server").exit_code != 0) {
      ASSERT_EQ(std::getenv("CI"), nullptr) << "godot3-server is not installed";
      GTEST_SKIP() << "godot3-server is not installed";
    }
    expect(0,
           fmt::format("mkdir game; cp '{0}/fixtures/engines/godot/recorder.gd' '{0}/tests/cli/godot3/shapes.gd' game",
                       test::source_folder().string()));
    folder_.write("game/project.godot", "config_version=4\n[application]\nrun/main_scene=\"res://main.tscn\"\n");
    write_scene("main.tscn", "shapes.gd", 3);
  }

  static std::string play(const std::string& flags) {
    return fmt::format("{} godot3-server --path game --fixed-fps 60 {}", kOwnHome, flags);
  }
};

TEST_F(Godot3Recorder, WritesWhatRaysOnItsMaskHit) {
  expect(0, play(""));
  expect_same_rays_as_godot("level.obj", 8);
}

TEST_F(Godot3Recorder, RefusesWhatItCannotWrite) {
  folder_.write("level.obj", "of an earlier run");
  expect(2, play("--add=KinematicBody"), "/root/Main/Added is a KinematicBody, which may move");
  EXPECT_EQ(text("level.obj"), "");
  expect(2, play("--add=SphereShape"), "/root/Main/Added has a SphereShape");
}

}  // namespace
}  // namespace sensebench
