#pragma once

#include "core/base/parallel.hpp"
#include "core/geometry/level.hpp"
#include "core/navmesh/bake.hpp"
#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// What bake_navmesh() gives, kept between runs in $SENSEBENCH_CACHE, or else $XDG_CACHE_HOME/sensebench, or else
/// ~/.cache/sensebench. A cache that is damaged or cannot be written only costs time. Processes may share it.
NavMesh bake_navmesh_cached(const Level& level, const BakeSettings& settings, const Workers& workers);

}  // namespace sensebench
