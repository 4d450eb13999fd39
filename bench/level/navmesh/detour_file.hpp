#pragma once

#include <optional>
#include <string_view>

#include "bench/scenario/transform.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// Whether the bytes start as something that Detour saves, even if parse_detour_file() cannot read that kind.
bool is_detour_file(std::string_view bytes);

/// The ground polygons of a saved tile set (MSET) with 32-bit or 64-bit references, or of one bare tile, with the
/// heights of their detail meshes. Portals are found anew from the geometry, so they are exact at tile borders too.
///
/// Polygons with no flags are left out, as they pass no query filter.
///
/// Detour's Y is always up, so of `transform` only the scale and a flip of X or Z apply; but under Unreal's axes, the
/// file is in that engine's Recast space, and both are negated. `name` is for messages.
NavMesh parse_detour_file(std::string_view bytes, std::string_view name, const Transform& transform = {},
                          const std::optional<Box3>& clip = {});

}  // namespace sensebench
