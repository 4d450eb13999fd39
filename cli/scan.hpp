#pragma once

#include <filesystem>
#include <string>

#include "bench/results/scan_record.hpp"
#include "cli/shared_flags.hpp"

// A scan, as `scan`, `gate`, `explain` and `report` meet it.

namespace sensebench {

/// Scans a case on --threads, and draws it.
ScanResults scan_case(const Case& each, const Arguments& arguments, Console& console);

/// As folder_from(), with room for a scan's files.
ResultFolder scan_folder_from(const Arguments& arguments);

/// Adds the files, with a run.json for that folder and the page.
void add_scan_files(const ScanResults& results, ResultFolder& folder);

/// The case of a stored scan, with the flags laid over it.
Case recorded_scan_case(const ScanResults& stored, const Arguments& arguments);

Exit gate_on_scan(const Arguments& arguments, Console& console);

}  // namespace sensebench
