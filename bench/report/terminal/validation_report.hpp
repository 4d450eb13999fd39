#pragma once

#include "bench/jobs/validation.hpp"
#include "bench/report/terminal/console.hpp"

namespace sensebench {

/// For each sense, a table of cases by strategies.
void print_validation(const Validation& validation, Console& console);

}  // namespace sensebench
