#pragma once

#include "bench/report/terminal/console.hpp"
#include "bench/results/scan_record.hpp"

namespace sensebench {

/// The highest findings of each kind, and then what was checked and what was not.
void print_scan(const ScanRecord& record, Console& console);

}  // namespace sensebench
