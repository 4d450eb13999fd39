#pragma once

#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// A navmesh that was given as triangles, used as it is. They may face either way, repeat vertices and meet in
/// T-junctions. Edges that touch in plan are joined across a step of up to 0.5 m, or 1.5 m where the mesh itself fills
/// the step with upright triangles. Those and slivers give no polygon.
NavMesh navmesh_from_mesh(const Level& mesh);

}  // namespace sensebench
