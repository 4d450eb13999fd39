#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/jobs/simulation.hpp"
#include "bench/jobs/validation.hpp"
#include "bench/storage/result_folder.hpp"

// The files of a result folder. docs/results.md describes every column.

namespace sensebench {

/// The timings in Google Benchmark's format, which its compare.py reads.
std::string benchmark_json(const Results& results);

/// The names that add_result_files() may use.
std::vector<std::string> result_file_names();

/// Adds run.json, and each other file that the results have something for.
void add_result_files(const Results& results, ResultFolder& folder);

/// Adds outcomes.csv, plays.csv and positions.csv.
void add_play_files(std::span<const Simulation> simulations, ResultFolder& folder);

/// Adds validate.csv and validate.xml. The XML has a JUnit suite for each strategy, where a known failure is a skip.
void add_validation_files(const Validation& validation, ResultFolder& folder);

}  // namespace sensebench
