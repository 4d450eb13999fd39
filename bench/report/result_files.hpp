#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/storage/result_folder.hpp"

// The files of a result folder. docs/results.md describes every column.

namespace sensebench {

std::string timing_csv(const Results& results);
std::string correctness_csv(const Results& results);
std::string causes_csv(const Results& results);
std::string mismatches_csv(const Results& results);
std::string exposure_csv(const Results& results);

/// The tables that hold a row's own figures.
inline constexpr std::array kFigureTables{"correctness.csv", "reaction.csv", "timing.csv"};
/// Whether one of those is damaged if it has no line for a row of `run`, `budget` or `judge`.
bool must_be_in(std::string_view table, const Row& row);

/// The names that add_result_files() may use.
std::vector<std::string> result_file_names();

/// Adds run.json, and each other file that the results have something for.
void add_result_files(const Results& results, ResultFolder& folder);

}  // namespace sensebench
