#pragma once

#include <cstddef>
#include <deque>

#include "core/navmesh/detour.hpp"

namespace sensebench {

/// Detour's copy of a navmesh, and a query on it for each thread.
struct Pathfinders {
  Pathfinders(const NavMesh& navmesh, std::size_t threads) : mesh(navmesh) {
    while (queries.size() < threads) queries.emplace_back(mesh);
  }

  std::size_t memory_bytes() const { return mesh.memory_bytes() + queries.size() * queries.front().memory_bytes(); }

  DetourMesh mesh;
  std::deque<DetourQuery> queries;
};

}  // namespace sensebench
