#pragma once

#include <cstdint>
#include <string>

#include "bench/measure/results.hpp"
#include "bench/report/result_folder.hpp"

// The files of a result folder. docs/results.md describes every column.

namespace sensebench {

/// Calls `visit(result, heat)` for every heat of every case.
template <typename Visit>
void for_each_heat(const Results& results, const Visit& visit) {
  for (const CaseResult& result : results.cases) {
    for (const Heat& heat : result.heats) visit(result, heat);
  }
}

/// Calls `visit(heat, row)` for every row of every case.
template <typename Visit>
void for_each_row(const Results& results, const Visit& visit) {
  for_each_heat(results, [&](const CaseResult& /*result*/, const Heat& heat) {
    for (const Row& row : heat.rows) visit(heat, row);
  });
}

/// Sixteen hexadecimal digits after an "h", which keeps a spreadsheet from taking them for a number.
std::string hash_text(std::uint64_t hash);

std::string timing_csv(const Results& results);
std::string correctness_csv(const Results& results);
std::string causes_csv(const Results& results);
std::string mismatches_csv(const Results& results);
std::string exposure_csv(const Results& results);
std::string benchmark_json(const Results& results);

/// The names that add_result_files() may use.
std::vector<std::string> result_file_names();

/// Adds run.json, and each other file that the results have something for.
void add_result_files(const Results& results, ResultFolder& folder);

}  // namespace sensebench
