#pragma once

#include <string>

#include "bench/results/results.hpp"

namespace sensebench {

/// The timings in Google Benchmark's format, which its compare.py reads.
std::string benchmark_json(const Results& results);

}  // namespace sensebench
