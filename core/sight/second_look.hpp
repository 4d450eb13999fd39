#pragma once

#include <memory>
#include <span>

#include "core/model/strategy.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// Adds the two parts of the rule that concern few pairs to a sight strategy that knows neither: the lose-sight bounds,
/// and the zones that need no line of sight. It returns the strategy as it is if the rule has neither.
///
/// `aim_points` are as for SightStates.
std::unique_ptr<Strategy> with_second_look(std::unique_ptr<Strategy> strategy, const World& world,
                                           std::span<const AimPoint> aim_points = {});

}  // namespace sensebench
