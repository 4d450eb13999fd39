#pragma once

#include "core/model/frame.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// Throws an Error if a sample of the frame's pairs shows more than kMaxPairsInReach inside a zone or a sound's range.
/// Their number grows with the square of a crowd that has no more room, and each may become a percept in memory.
void require_pairs_fit(const World& world, const Frame& frame);

}  // namespace sensebench
