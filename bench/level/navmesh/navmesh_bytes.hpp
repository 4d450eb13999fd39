#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/navmesh/navmesh.hpp"

namespace sensebench {

/// The sizes of a navmesh's four arrays, then the arrays as they lie in memory.
std::string pack_navmesh(const NavMesh& mesh);

/// None unless the sizes add up and every index is in range.
std::optional<NavMesh> unpack_navmesh(std::string_view bytes);

}  // namespace sensebench
