#pragma once

#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/command_test.hpp"

namespace sensebench::test {

/// For tests that run a Godot project in the folder `game`.
class GodotTest : public CommandTest {
 protected:
  /// Keeps Godot's own files in the test's folder.
  static constexpr const char* kOwnHome = "unset ${!XDG_*}; HOME=$PWD timeout 120";

  /// Writes a scene of one node that has this script.
  void write_scene(const std::string& file, const std::string& script, int godot_version) const {
    const bool is_3 = godot_version == 3;
    folder_.write("game/" + file,
                  fmt::format("[gd_scene format={0}]\n[ext_resource type=\"Script\" path=\"res://{1}\" id={2}]\n"
                              "[node name=\"Main\" type=\"{3}\"]\nscript = ExtResource({2})\n",
                              is_3 ? 2 : 3, script, is_3 ? "1" : "\"1\"", is_3 ? "Spatial" : "Node3D"));
  }

  /// pairs.csv has Godot's answers to rays through each of some stations, and the level has to give the same. Godot
  /// should find a station empty just if its name begins with "No".
  void expect_same_rays_as_godot(const std::string& level, std::size_t stations) const {
    folder_.write("rays.toml", R"(sight = { aim_points = ["eye"], zones = [{ range = 100, angle = 360 }] })");
    const std::vector<CsvRow> answers =
        parse_csv(expect(0, "sensebench probe rays.toml --scale 1 --up y --pairs pairs.csv --level " + level).out);
    const std::vector<CsvRow> rays = read_csv(folder_ / "pairs.csv");
    ASSERT_EQ(answers.size(), rays.size());

    struct Tally {
      int blocked = 0;
      int clear = 0;
      int different = 0;
    };
    std::map<std::string, Tally> tallies;
    for (std::size_t ray = 0; ray < rays.size(); ++ray) {
      Tally& tally = tallies[rays[ray].at("station")];
      ++(rays[ray].at("godot") == "none" ? tally.blocked : tally.clear);
      if (rays[ray].at("godot") != answers[ray].at("grade")) ++tally.different;
    }
    EXPECT_EQ(tallies.size(), stations);
    for (const auto& [station, tally] : tallies) {
      EXPECT_EQ(tally.different, 0) << station;
      EXPECT_GT(tally.clear, 10) << station;
      EXPECT_TRUE(station.starts_with("No") ? tally.blocked == 0 : tally.blocked > 10) << station;
    }
  }
};

}  // namespace sensebench::test
