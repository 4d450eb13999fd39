#pragma once

#include <filesystem>

#include "bench/level/import/level_reader.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

struct LoadedNavMesh {
  NavMesh mesh;       ///< Empty for a mesh that has no face to stand on, as when the wrong axis is up.
  bool z_up = false;  ///< In its file.
};

/// Unreal hands Recast (-X, Z, -Y), so under these axes a navmesh whose file has Y up is taken to be in that space.
constexpr bool has_unreal_axes(const Transform& transform) { return transform.z_up && transform.flip_axis == 1; }

/// Reads a mesh in any level format, or under any other extension a file that Detour saved, which always has Y up.
/// Of the options, `exclude` does not apply.
LoadedNavMesh read_navmesh(const std::filesystem::path& path, const LevelOptions& options);

}  // namespace sensebench
