#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

// A copy of the geometry that a run played on, so that the gate can play on it again after the level has been edited.

namespace sensebench {

/// As a World holds them: in metres, with the scenario's solids, glass and doors.
struct SceneGeometry {
  Level level;
  NavMesh navmesh;
};

/// The file's name, in a baseline and in the user's cache.
std::string scene_file_name(std::uint64_t level_hash, std::uint64_t navmesh_hash);

/// Baselines store these bytes, so every later release must read them.
std::string pack_scene(const Level& level, const NavMesh& navmesh);

/// None for bytes that are damaged.
std::optional<SceneGeometry> unpack_scene(std::string_view bytes);

}  // namespace sensebench
