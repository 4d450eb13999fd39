#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bench/level/import/level_reader.hpp"
#include "bench/level/navmesh/navmesh_reader.hpp"
#include "bench/scenario/scenario.hpp"
#include "bench/system/monitor.hpp"
#include "core/model/world.hpp"

// From a scenario to the World that it describes. A generated level grows with the crowd, hence `agents`.

namespace sensebench {

/// As results name it: a generated level by its spec, a file without its folder.
std::string level_name(const LevelSpec& spec);

/// The level with its own solids, glass, curtains and doors.
LevelFile load_level(const LevelSpec& spec, std::uint32_t agents, Monitor& monitor);

/// The given navmesh, or else a baked one. Either may be empty.
LoadedNavMesh load_navmesh(const LevelSpec& spec, const Level& level, Monitor& monitor);

/// A level whose unit or up axis looks wrong is an Error. With `with_navmesh`, so are a level with no floor and a
/// navmesh that does not fit.
std::unique_ptr<World> build_world(const Scenario& scenario, std::uint32_t agents, bool with_navmesh, Monitor& monitor);

/// Hashes of the geometry, whatever file it came from.
std::uint64_t hash_of(const Level& level);
std::uint64_t hash_of(const NavMesh& navmesh);

}  // namespace sensebench
