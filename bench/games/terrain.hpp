#pragma once

#include <cstddef>
#include <vector>

#include "core/base/random.hpp"
#include "core/navmesh/navmesh.hpp"

// What agents ask of the navmesh near them. None of it passes a wall or a shut door.

namespace sensebench::play {

/// Where a short step toward `to` ends: there, or else at the nearest point of the wall in its way.
Anchor slide(const NavMesh& mesh, const Anchor& from, Vec3 to, OpenDoors doors);

/// Up to `count` points, drawn evenly from the ground that can be reached without leaving `radius_m` of `centre`.
/// Where there is next to none, it is the centre alone.
std::vector<Vec3> points_around(const NavMesh& mesh, const Anchor& centre, float radius_m, std::size_t count,
                                Random& random, OpenDoors doors);

}  // namespace sensebench::play
