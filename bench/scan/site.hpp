#pragma once

#include <span>

#include "bench/scenario/scenario.hpp"
#include "core/base/parallel.hpp"
#include "core/model/world.hpp"

namespace sensebench::scan {

/// What every part of a scan works on.
struct Site {
  const Scenario& scenario;
  const World& world;                 ///< With its navmesh.
  std::span<const PolygonId> ground;  ///< The polygons that agents can reach, in order.
  const Workers& workers;             ///< No finding depends on their number.
};

}  // namespace sensebench::scan
