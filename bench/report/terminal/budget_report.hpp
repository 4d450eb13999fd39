#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bench/report/terminal/console.hpp"
#include "bench/results/results.hpp"

// Reaction times, frame costs and capacities, for the terminal.

namespace sensebench {

void print_reactions(const Results& results, Console& console);
void print_capacities(const Results& results, Console& console);
/// The cheapest settings that a sweep found, as TOML to paste into a scenario.
std::string cheapest_as_toml(const Results& results);

/// "1,200", or "at least 1,200" where the search stopped before a budget did.
std::string capacity_text(std::uint32_t agents, std::string_view limited_by);

}  // namespace sensebench
