#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bench/input/level_reader.hpp"
#include "bench/input/monitor.hpp"
#include "bench/input/scenario.hpp"
#include "core/model/world.hpp"

// From a scenario to the World that it describes. A generated level grows with the crowd, hence `agents`.

namespace sensebench {

/// As results name it: a generated level as it was spelled, a file without its folder.
std::string level_name(const LevelSpec& spec);

/// The level with its own solids, glass, curtains and doors.
LevelFile load_level(const LevelSpec& spec, std::uint32_t agents, Monitor& monitor);

/// The given navmesh, or else a baked one, which may be empty.
NavMesh load_navmesh(const LevelSpec& spec, const Level& level, Monitor& monitor);

/// With `with_navmesh`, a level with no floor is an Error.
std::unique_ptr<World> build_world(const Scenario& scenario, std::uint32_t agents, bool with_navmesh, Monitor& monitor);

/// Fingerprints of the geometry, whatever file it came from.
std::uint64_t hash_of(const Level& level);
std::uint64_t hash_of(const NavMesh& navmesh);

}  // namespace sensebench
