#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/scenario/transform.hpp"
#include "bench/text/names.hpp"
#include "core/base/vec3.hpp"

namespace sensebench {

/// How a level's file is to be read.
struct LevelOptions {
  Transform transform;               ///< When it mirrors, faces keep facing the same way.
  std::optional<Box3> clip;          ///< In metres, after the transform. Triangles are cut to it.
  std::vector<std::string> exclude;  ///< Patterns for the groups to leave out.
  std::vector<std::string> include;  ///< Patterns for groups to keep, which an engine's conventions would leave out.
  std::string encoding;              ///< Of a file that is not UTF-8.
  bool outside_buffers = false;      ///< Whether a glTF may read files outside its own folder.
};

inline constexpr auto kLevelExtensions =
    std::to_array<std::string_view>({".obj", ".gltf", ".glb", ".fbx", ".ply", ".stl"});

inline bool has_level_extension(const std::filesystem::path& path) {
  return std::ranges::count(kLevelExtensions, lower_case(path.extension().string())) > 0;
}

}  // namespace sensebench
