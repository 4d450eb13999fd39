#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/results/results.hpp"
#include "bench/scenario/suite.hpp"

// run.json: how a result folder was made, in enough detail to make it again.

namespace sensebench {

inline constexpr int kResultFormatVersion = 1;

/// `folder` is where the file will lie. It names no folder outside the project.
std::string run_json(const Results& results, const std::filesystem::path& folder);

/// The cases and comparisons of a result folder, with rows that have only their keys and claims. Paths in the settings
/// hold from the working folder. Nothing in it is ever run as code.
Results read_run_record(const std::filesystem::path& folder);

/// The same, from the text of a run.json that lies, or will lie, at `file`.
Results parse_run_record(const std::string& text, const std::filesystem::path& file);
/// For a record that parses: a line on the build and the machine, or one for each of the runs that were merged.
std::vector<std::string> provenance_in_words(const std::string& text);

/// For a record that parses: whether the release that made it told fewer causes apart.
bool has_coarser_causes(const std::string& text);
/// For a record that parses: whether the release that made it may have made something else of a level file.
bool reads_levels_otherwise(const std::string& text);

/// Throws an Error, with the flag that would mend it, if a file that the case has from a record is not on this machine.
void require_recorded_files(const Case& each);

/// The cases that ran, ready to run again. They name no strategy or schedule: a comparison's rows say which those were.
std::vector<Case> recorded_cases(const Results& record);

}  // namespace sensebench
