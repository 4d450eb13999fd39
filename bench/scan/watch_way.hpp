#pragma once

#include <span>

#include "bench/scan/watch.hpp"
#include "bench/scan/watch_sight.hpp"

namespace sensebench::scan {

/// Looks for a way through the cells whose share is 0, for a player of this height. A beam may pass between the points
/// of two cells, so the way itself is tested every few centimetres. Both anchors must be on the ground.
UnseenWay find_unseen_way(const NavMesh& mesh, const GroundCells& ground, std::span<const float> shares,
                          RoundsSight& sight, float height_m, const Anchor& start, const Anchor& goal);

}  // namespace sensebench::scan
