#pragma once

#include <vector>

#include "core/navmesh/tile.hpp"

namespace sensebench {

/// Splits a tile wherever `least_gap_m` of height have no floor. If that is more than a step, nobody can walk from one
/// band to the next within the tile, so each can be baked by itself. The lowest comes first.
std::vector<BakeTile> split_into_bands(const BakeTile& tile, float least_gap_m);

}  // namespace sensebench
