#pragma once

#include <string>

#include "bench/scenario/scenario.hpp"
#include "core/model/world.hpp"

namespace sensebench {

/// One line on how much of the walkable ground the scenario's crowd uses, and how to choose another part.
std::string crowd_ground_note(const World& world, const Scenario& scenario);

}  // namespace sensebench
