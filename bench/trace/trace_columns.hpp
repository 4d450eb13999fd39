#pragma once

#include <string>
#include <vector>

#include "bench/text/table_reader.hpp"

// A trace's unknown columns are ignored. These find the ones that were meant to be read.

namespace sensebench {

/// A warning for each column that looks like a slip for one that the table lacks.
std::vector<std::string> misspelt_trace_columns(const TableReader& table);

/// Throws an Error if a column resembles a `sees`, `hears` or `reacts` that the table lacks, or if `gains` and `loses`
/// are half there, as the engine's reports would then go unjudged.
void refuse_misnamed_reports(const TableReader& table);

}  // namespace sensebench
