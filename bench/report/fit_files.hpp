#pragma once

#include <filesystem>
#include <string>

#include "bench/jobs/fitting.hpp"

namespace sensebench {

inline constexpr const char* kFitFile = "fit.csv";

/// A row for each trait of each kind and sense.
std::string fit_table(const Fitting& fitting);

/// The fitted scenario as a file whose paths hold from `folder`. It leaves out the keys that have their defaults.
std::string fitted_scenario_file(const Fitting& fitting, const std::filesystem::path& folder);

}  // namespace sensebench
