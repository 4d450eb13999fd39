#pragma once

#include <cstddef>
#include <string>

#include "bench/jobs/inspection.hpp"
#include "bench/report/terminal/console.hpp"

namespace sensebench {

/// Lists the `most_groups` largest groups.
void print_inspection(const Inspection& inspection, std::size_t most_groups, Console& console);

std::string inspection_json(const Inspection& inspection);

}  // namespace sensebench
