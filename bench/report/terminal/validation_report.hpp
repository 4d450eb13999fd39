#pragma once

#include <string>

#include "bench/jobs/validation.hpp"
#include "bench/report/terminal/console.hpp"

namespace sensebench {

/// For each sense, a table of cases by strategies.
void print_validation(const Validation& validation, Console& console);

std::string validation_csv(const Validation& validation);
/// A suite for each strategy, in which a known failure is a skipped test.
std::string validation_junit(const Validation& validation);

}  // namespace sensebench
