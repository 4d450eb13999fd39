#pragma once

#include "bench/jobs/fitting.hpp"
#include "bench/report/terminal/console.hpp"

namespace sensebench {

/// What looks like a bug and what differs from the scenario, as sentences.
std::vector<std::string> fit_findings(const Fitting& fitting);

/// Those findings, and then a table for each kind and sense.
void print_fit(const Fitting& fitting, Console& console);

/// What the judge makes of the trace by the fitted rule.
void print_unexplained(const Fitting& fitting, const Comparison& comparison, Console& console);

}  // namespace sensebench
