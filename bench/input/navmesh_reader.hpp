#pragma once

#include <filesystem>

#include "bench/input/level_reader.hpp"
#include "core/space/navmesh.hpp"

namespace sensebench {

/// Reads a mesh in any level format, or under any other extension a file that Detour saved. It takes the options of
/// its level, apart from `exclude`. A navmesh with no polygon is an Error.
NavMesh read_navmesh(const std::filesystem::path& path, const LevelOptions& level);

}  // namespace sensebench
