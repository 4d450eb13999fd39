#pragma once

#include <span>

#include "bench/jobs/simulation.hpp"
#include "bench/storage/result_folder.hpp"

namespace sensebench {

/// A picture for each lineup, map, storey and span; heat_maps.csv, which lists them; and heat.csv, with their squares.
void add_heat_maps(std::span<const Simulation> simulations, ResultFolder& folder);

}  // namespace sensebench
