#pragma once

#include <vector>

#include "bench/draw/canvas.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/navmesh.hpp"

// A navmesh in plan, for a Canvas.

namespace sensebench {

/// The closed outline of the polygons that reach into `box`, whose heights choose the storey.
std::vector<PlanEdge> navmesh_outline(const NavMesh& mesh, const Box3& box);
/// The outline of the polygons that are `shown`.
std::vector<PlanEdge> navmesh_outline(const NavMesh& mesh, const std::vector<bool>& shown);

inline Pen navmesh_pen() { return {.label = "navmesh", .fill = ink::kSky, .fill_opacity = 0.2}; }

}  // namespace sensebench
