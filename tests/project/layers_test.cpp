#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace sensebench::test {
namespace {

/// A folder includes only from itself and those before it. A subfolder that is not listed is part of its parent.
constexpr auto kLayers = std::to_array<std::string_view>({"core/base/",           "core/geometry/",
                                                          "core/rays/",           "core/navmesh/",
                                                          "core/model/",          "core/sight/",
                                                          "core/hearing/",        "core/schedule/",
                                                          "core/mind/",           "core/include/",
                                                          "core/senses/",         "bench/system/",
                                                          "bench/text/",          "bench/storage/",
                                                          "bench/settings/",      "bench/scenario/",
                                                          "bench/level/import/",  "bench/level/generate/",
                                                          "bench/level/navmesh/", "bench/level/check/",
                                                          "bench/level/",         "bench/frames/",
                                                          "bench/trace/",         "bench/reference/",
                                                          "bench/sensors/",       "bench/games/",
                                                          "bench/timing/",        "bench/judge/",
                                                          "bench/fit/",           "bench/scan/",
                                                          "bench/results/",       "bench/jobs/",
                                                          "bench/draw/",          "bench/report/terminal/",
                                                          "bench/report/html/",   "bench/report/",
                                                          "bench/gate/",          "cli/"});

std::size_t layer_of(std::string_view path) {
  const auto holds = [&](std::string_view folder) { return path.starts_with(folder); };
  return static_cast<std::size_t>(std::ranges::find_if(kLayers, holds) - kLayers.begin());
}

struct SourceFile {
  std::string path;  ///< From the top of the project.
  std::string text;
  std::vector<std::string> own_includes;
  std::vector<std::string> library_includes;
};

std::vector<SourceFile> sources_in(const std::string& folder) {
  std::vector<SourceFile> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / folder)) {
    if (!entry.path().string().ends_with("pp")) continue;
    SourceFile& file = files.emplace_back();
    file.path = entry.path().lexically_relative(source_folder()).generic_string();
    file.text = read_file(entry.path());
    std::istringstream lines(file.text);
    constexpr std::string_view kInclude = "#include ";
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(kInclude)) continue;
      const std::size_t first = kInclude.size() + 1;
      (line[first - 1] == '"' ? file.own_includes : file.library_includes)
          .push_back(line.substr(first, line.find_first_of("\">", first) - first));
    }
  }
  EXPECT_FALSE(files.empty()) << folder;
  return files;
}

TEST(Layers, IncludesRunOneWay) {
  for (const char* top : {"core", "bench", "cli"}) {
    for (const SourceFile& file : sources_in(top)) {
      ASSERT_LT(layer_of(file.path), kLayers.size()) << file.path << " is in no layer";
      for (const std::string& included : file.own_includes) {
        EXPECT_LE(layer_of(included), layer_of(file.path)) << file.path << " includes " << included;
      }
    }
  }
}

TEST(Layers, CoreHasNoFilesNoPrintingAndNoneOfTheHarnessLibraries) {
  for (const SourceFile& file : sources_in("core")) {
    for (const char* banned : {"fstream", "filesystem", "iostream", "cstdio", "fmt/", "benchmark/", "nlohmann/",
                               "toml++/", "assimp/", "CLI/"}) {
      EXPECT_THAT(file.library_includes, testing::Each(testing::Not(testing::StartsWith(banned)))) << file.path;
    }
  }
}

TEST(Layers, TheReferenceUsesNoCodeOfAnyStrategy) {
  // The data that every strategy is given too, and the harness's anchors, which are a part of that data.
  const std::vector<std::string> given{"core/model/frame.hpp", "core/model/world.hpp", "core/navmesh/anchors.hpp",
                                       "core/geometry/level.hpp", "core/navmesh/navmesh.hpp"};
  for (const SourceFile& file : sources_in("bench/reference")) {
    EXPECT_THAT(file.own_includes,
                testing::Each(testing::AnyOf(testing::StartsWith("bench/reference/"), testing::StartsWith("core/base/"),
                                             testing::AnyOfArray(given))))
        << file.path;
    EXPECT_THAT(file.library_includes, testing::Each(testing::Not(testing::HasSubstr(".")))) << file.path;
    // A World also hands out the strategies' ray scenes.
    for (const char* banned : {"RayScene", "sight_rays(", "sound_rays("}) {
      EXPECT_EQ(file.text.find(banned), std::string::npos) << file.path << " uses " << banned;
    }
  }
}

}  // namespace
}  // namespace sensebench::test
